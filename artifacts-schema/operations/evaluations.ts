import { z } from 'zod';
import { EvaluationProgress } from '../evaluation.ts';
import type { Operations } from './operation.ts';

/** `stop`, `pause` and `resume` take an evaluation's id too. */
export const evaluationOperations = {
  /** Waits for it to end. It brings the caller's keys and secrets, since the worker may have been restarted. */
  followEvaluation: {
    request: z.strictObject({ id: z.string() }),
    event: EvaluationProgress,
    reply: EvaluationProgress,
  },
} satisfies Operations;
