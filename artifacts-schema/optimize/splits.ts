import { z } from 'zod';
import { artifact, Hash } from '../artifact.ts';

const PathPart = z
  .string()
  .regex(/^[\p{L}\p{N}_][^/\\\p{Cc}]{0,199}$/u, 'expected the name of a file or folder, with no slash');

/** OSWorld's suite format: task ids by domain. */
export const Suite = z.record(PathPart, z.array(PathPart).max(100_000));
export type Suite = z.infer<typeof Suite>;

export const SplitSummary = z.strictObject({ count: z.int(), domains: z.record(z.string(), z.int()) });
export type SplitSummary = z.infer<typeof SplitSummary>;

/** `packed` is the suite, gzipped and in base64, so that no glance or search of files shows an id. It is not a cipher. */
export const SealedTest = artifact('sealed-test', {
  ...SplitSummary.shape,
  /** Of the sorted ids as compact JSON. */
  commitment: Hash,
  packed: z.string(),
});
export type SealedTest = z.infer<typeof SealedTest>;

/** What the roles may know of a task. Its evaluator is not part of it. */
export const TaskCard = z.strictObject({
  /** `domain/id`. */
  task: z.string(),
  instruction: z.string().optional(),
  apps: z.array(z.string()),
  feasible: z.boolean(),
  /** The kinds of its set-up steps. */
  setup: z.array(z.string()),
  family: z.string(),
  /** The stored task, where there is a file for it. No role is shown this. */
  definition: Hash.optional(),
});
export type TaskCard = z.infer<typeof TaskCard>;

export const TaskSet = artifact('campaign-tasks', {
  search: z.array(TaskCard),
  validation: z.array(TaskCard),
  test: z.array(TaskCard),
});
export type TaskSet = z.infer<typeof TaskSet>;
