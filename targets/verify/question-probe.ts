import { z } from 'zod';
import {
  fitsRow,
  fitsText,
  quote,
  quoteFields,
  quotePattern,
  type Scope,
} from '../../artifacts-schema/comparison/values.ts';
import type { Answer } from '../../artifacts-schema/verifier.ts';
import { textOf } from './contents.ts';
import { jsonRowsIn } from './json-rows.ts';
import type { Probe } from './probe.ts';

export const askTimeoutMs = 10_000;
export const maxAnswerBytes = 16 * 2 ** 20;

const Noted = z.object({ held: z.boolean() });

/** A check that can only say whether it holds now. `ask` gives what is wrong, and throws when it gets no answer. */
export const questionProbe = (subject: string, ask: () => Promise<string | undefined>): Probe => ({
  subject,
  note: async () => ({ held: (await ask()) === undefined }),
  foregone: (noted) =>
    Noted.parse(noted).held
      ? { verdict: 'indeterminate', reason: `${subject} already passed before the run, so it shows nothing.` }
      : undefined,
  async judge() {
    const fault = await ask();
    return fault === undefined
      ? { verdict: 'confirmed', reason: `${subject} passes, and did not before the run.` }
      : { verdict: 'refuted', reason: `${subject} ${fault}.` };
  },
});

export function answerFault(
  expected: Answer | undefined,
  scope: Scope,
  bytes: Uint8Array,
): string | undefined {
  if (expected === undefined) return undefined;
  const text = textOf(bytes)?.replace(/\n$/, '') ?? '';
  if (typeof expected === 'string') {
    if (fitsText(expected, scope.values, text)) return undefined;
    return `gave ${quote(text, scope)} instead of ${quotePattern(expected, scope)}`;
  }
  const rows = jsonRowsIn(text);
  if (!rows) throw new Error(`it gave ${quote(text, scope)}, which is not JSON`);
  const { length } = rows.filter((row) => fitsRow(expected, scope.values, row));
  return length === 1
    ? undefined
    : `gave ${length} objects with ${quoteFields(expected, scope)} instead of one`;
}
