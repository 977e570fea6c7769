import { z } from 'zod';
import { EvaluationId, EvaluationProgress } from '../evaluation.ts';
import { SuiteOptions } from '../suite.ts';
import type { Operations } from './operation.ts';
import { Listed } from './schedules.ts';

/** `stop`, `pause` and `resume` take an evaluation's id too. */
export const evaluationOperations = {
  /** Waits for it to end. It brings the caller's keys and secrets, since the worker may have been restarted. */
  followEvaluation: {
    request: z.strictObject({ id: z.string() }),
    event: EvaluationProgress,
    reply: EvaluationProgress,
  },
} satisfies Operations;

export const Started = z.strictObject({
  episodes: z.int(),
  targets: z.array(z.string()),
  url: z.string().optional(),
});

export const suiteOperations = {
  /** Checks every case before any is run. Safe to repeat with the same id. */
  startSuite: { request: z.strictObject({ id: EvaluationId, options: SuiteOptions }), reply: Started },
  /** Replaces any schedule for the same file. `listSchedules` and `removeSchedule` cover these too. */
  scheduleSuite: {
    request: z.strictObject({
      options: SuiteOptions,
      cron: z.string(),
      timeZone: z.string(),
      webhook: z.string().optional(),
    }),
    reply: Listed,
  },
} satisfies Operations;
