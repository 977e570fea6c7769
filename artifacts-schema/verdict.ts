import { z } from 'zod';
import { artifact } from './artifact.ts';

/** What each verifier saw before a run's first input: names and checksums, and no content. */
export const Baseline = artifact('baseline', {
  /** One for each verifier that is not a screen check, in order, as deflated JSON. */
  states: z.array(z.base64()),
});
export type Baseline = z.infer<typeof Baseline>;

/** `reason` may quote the run's values, though never a secret, so it belongs in the store and not in a history. */
export const Finding = z.strictObject({
  verdict: z.enum(['confirmed', 'refuted', 'indeterminate']),
  reason: z.string(),
  /** Set when it is refuted and nothing at all has changed, as opposed to the wrong thing. */
  untouched: z.boolean().optional(),
});
export type Finding = z.infer<typeof Finding>;

export const Check = Finding.extend({ kind: z.enum(['file', 'sqlite', 'command', 'http', 'screen']) });
export type Check = z.infer<typeof Check>;

export const Judgement = Finding.extend({
  /** `unverified`: nothing failed, and nothing but the screen says that the run worked. */
  verdict: z.enum([...Finding.shape.verdict.options, 'unverified']),
  checks: z.array(Check),
});
export type Judgement = z.infer<typeof Judgement>;
