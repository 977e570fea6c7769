import { z } from 'zod';

export const GateName = z.enum(['racing', 'published']);
export type GateName = z.infer<typeof GateName>;

/** All that a gate knows of one rollout. */
export const Measure = z.strictObject({
  score: z.number().min(0).max(1),
  /** It said that it was done, and scored nothing. */
  silentWrong: z.boolean(),
  steps: z.int(),
  costUsd: z.number().optional(),
});
export type Measure = z.infer<typeof Measure>;

/** One rollout of each task, with one harness. */
export type Order = { side: 'candidate' | 'incumbent'; tasks: string[] };

export type Contest = {
  search: string[];
  validation: string[];
  /** The incumbent's baseline runs, by task. */
  baseline: Map<string, Measure[]>;
  /** The Search tasks on which the Validator needs `repeats` runs of the candidate. */
  predicted: string[];
  repeats: number;
  /** The most that a rollout may cost, as a multiple of what the incumbent's do. */
  costLimit: number;
};

export const GateVerdict = z.strictObject({
  /** Empty if it passed. */
  failed: z.array(z.enum(['utility', 'silent_wrong', 'cost'])),
  reason: z.string(),
  /** Changes in the mean of task means, from -1 to 1. */
  searchDelta: z.number(),
  validationDelta: z.number(),
  /** The ten worst and the ten best, in Search only. */
  searchChanges: z.array(z.strictObject({ task: z.string(), delta: z.number() })),
});
export type GateVerdict = z.infer<typeof GateVerdict>;

/** Yields what it wants run, and is given a measure for each task of each order, in the same order. */
export type Racing<Result> = Generator<Order[], Result, Measure[][]>;

export type Gate = {
  judge: (contest: Contest) => Racing<GateVerdict>;
  /** Whether the runs that won a promotion become the next baseline. */
  keepsWinningRuns: boolean;
};
