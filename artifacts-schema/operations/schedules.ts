import { z } from 'zod';
import { artifact } from '../artifact.ts';
import { Values } from '../template-schemas.ts';
import { BatchOptions } from './batches.ts';
import type { Operations } from './operation.ts';
import { SecretsNeeded } from './runs.ts';

/** The standing authority to start one batch command. */
export const BatchSchedule = artifact('batch-schedule', {
  id: z.string(),
  cron: z.string(),
  options: BatchOptions,
  homeQueue: z.string(),
  /** Those that say which desktop the command's shell was on. */
  variables: z.record(z.string(), z.string()),
  /** What came of the last time: the batch's id, or why there is none. */
  last: z.strictObject({ at: z.iso.datetime(), result: z.string() }).optional(),
});
export type BatchSchedule = z.infer<typeof BatchSchedule>;

export const Listed = BatchSchedule.pick({ id: true, cron: true, last: true }).extend({
  name: z.string(),
  file: z.string(),
  next: z.iso.datetime().optional(),
});

export const scheduleOperations = {
  /** Replaces any schedule for the same pack and file. */
  scheduleBatch: {
    request: z.strictObject({
      options: BatchOptions,
      cron: z.string(),
      timeZone: z.string(),
      secrets: Values,
    }),
    reply: z.union([Listed, SecretsNeeded]),
  },
  listSchedules: { request: z.strictObject({}), reply: z.array(Listed) },
  removeSchedule: { request: z.strictObject({ id: z.string() }), reply: z.strictObject({}) },
} satisfies Operations;
