import { z } from 'zod';
import { ParameterName, Texts } from '../template-schemas.ts';
import { Baseline, Check } from '../verdict.ts';
import { DataVerifier } from '../verifier.ts';
import type { Operations } from './operation.ts';

const subject = { verifiers: z.array(DataVerifier), values: Texts, secrets: z.array(ParameterName) };

/** Both only read, so they need no lease and are safe to repeat. */
export const verifyOperations = {
  /** Halts when a verifier cannot look, since the run could then never be verified. */
  baseline: {
    request: z.strictObject(subject),
    reply: z.discriminatedUnion('status', [
      z.strictObject({ status: z.literal('done'), baseline: Baseline }),
      z.strictObject({ status: z.literal('halted'), reason: z.string() }),
    ]),
  },
  /** Answers as soon as every verifier is confirmed, and otherwise with what it saw last. */
  judge: {
    request: z.strictObject({
      ...subject,
      baseline: Baseline,
      /** Replaces each verifier's own deadline. With 0, it looks once. */
      waitMs: z.int().min(0).optional(),
    }),
    reply: z.strictObject({ checks: z.array(Check) }),
  },
} satisfies Operations;
