import type { CallToolResult } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { ShownReceipt } from '../../artifacts-schema/operations/runs.ts';
import { isSuccess } from '../../artifacts-schema/outcome.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { runPack, type RunSettings, type Value } from '../../workers/client/running.ts';
import { showReceipt } from '../commands/receipts.ts';
import { argumentsOf } from './tools.ts';

type Call = { ended: Promise<ShownReceipt>; signal: AbortSignal };

function resultOf(shown: ShownReceipt, note?: string): CallToolResult {
  const structuredContent = { ...showReceipt(shown).json };
  const texts = [...(note ? [note] : []), JSON.stringify(structuredContent)];
  return {
    content: texts.map((text) => ({ type: 'text', text })),
    structuredContent,
    isError: note !== undefined || !isSuccess(shown.receipt.outcome),
  };
}

function valuesOf(pack: Pack, given: unknown): Record<string, Value> {
  const parsed = argumentsOf(pack).safeParse(given ?? {});
  if (!parsed.success) throw new UsageError(`Nothing was done.\n${z.prettifyError(parsed.error)}`);
  return parsed.data as Record<string, Value>;
}

const mayHaveWritten = ({ receipt }: ShownReceipt) =>
  receipt.steps.some(({ commits, status }) => commits && status !== 'halted');

/** A run that began, and whose end was not seen. */
class Unfollowed extends Error {}

async function runOnce(
  pack: Pack,
  values: Record<string, Value>,
  settings: RunSettings,
): Promise<ShownReceipt> {
  let runId: string | undefined;
  const onStart = (id: string) => settings.onStart?.((runId = id));
  return runPack(pack.name, values, { ...settings, onStart }).catch((error: unknown) => {
    if (runId === undefined) throw error;
    throw new Unfollowed(
      `${messageOf(error)} The task may have been done. A person must check "reprise receipt ${runId}" before it is tried again.`,
    );
  });
}

/** Clients give up on a slow call and agents then repeat it, which must not become a second write. */
export class Calls {
  /** Those whose caller has had no answer, by pack and values. */
  readonly #unanswered = new Map<string, Call>();

  async run(
    pack: Pack,
    given: unknown,
    settings: RunSettings & Pick<Call, 'signal'>,
  ): Promise<CallToolResult> {
    const values = valuesOf(pack, given);
    const key = JSON.stringify([pack.name, values]);
    const earlier = this.#unanswered.get(key);
    if (earlier && !earlier.signal.aborted)
      throw new UsageError('Nothing was done, since the same call is still running. Wait for its receipt.');

    let isRepeat = false;
    async function settle(): Promise<ShownReceipt> {
      const shown = await earlier?.ended.catch((error: unknown) => {
        if (error instanceof Unfollowed) throw error;
      });
      if (!shown || !mayHaveWritten(shown)) return runOnce(pack, values, settings);
      isRepeat = true;
      return shown;
    }
    const call = { ended: settle(), signal: settings.signal };
    this.#unanswered.set(key, call);
    const shown = await call.ended.finally(() => call.signal.aborted || this.#unanswered.delete(key));
    const repeated =
      'Nothing was done now. The same call was given up earlier, after it had reached a step that saves, and this is its receipt. Call again only if a second entry is wanted.';
    return resultOf(shown, isRepeat ? repeated : undefined);
  }
}
