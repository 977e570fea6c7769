import { z } from 'zod';
import { artifact, Hash } from './artifact.ts';
import { EpisodeSpec } from './episode.ts';

/** Short enough that the ids of its episodes and their runs fit a `RunId`. */
export const EvaluationId = z.string().regex(/^[\w-]{1,100}$/);

export const EvaluationKind = z.enum(['suite', 'study', 'rollout']);
export type EvaluationKind = z.infer<typeof EvaluationKind>;

export const mostEpisodes = 100_000;

/** A frozen list of episodes: one run of a suite, a study, or an optimiser's rollouts. */
export const EvaluationPlan = artifact('evaluation-plan', {
  kind: EvaluationKind,
  name: z.string(),
  specs: z.array(EpisodeSpec),
  /** In the order in which they start. `spec` counts from 0, and `repetition` from 1. */
  schedule: z.array(z.strictObject({ spec: z.int(), repetition: z.int() })).max(mostEpisodes),
  /** Each takes the next episode when it is free. */
  targets: z.array(z.string()).min(1),
  /** A study's manifest. */
  manifest: Hash.optional(),
  /** What tells the suite from others, and the summary of its last run. */
  suite: z.strictObject({ key: z.string(), previous: Hash.optional() }).optional(),
  /** Nobody is there to give a key again. */
  unattended: z.boolean().optional(),
});
export type EvaluationPlan = z.infer<typeof EvaluationPlan>;

export const EvaluationStatus = z.enum(['planned', 'running', 'paused', 'finished', 'stopped', 'capped']);
export type EvaluationStatus = z.infer<typeof EvaluationStatus>;

export const Counts = z.strictObject({
  scheduled: z.int(),
  passed: z.int(),
  failed: z.int(),
  unverified: z.int(),
  infrastructure: z.int(),
  notRun: z.int(),
});
export type Counts = z.infer<typeof Counts>;

/** The authority to run a plan. A study's is a standing one; the others end with their workflow. */
export const EvaluationState = artifact('evaluation', {
  plan: Hash,
  kind: EvaluationKind,
  name: z.string(),
  /** Where its results are written as files. */
  out: z.string().optional(),
  createdAt: z.iso.datetime(),
  status: EvaluationStatus,
  /** What it waits for, or why it is paused. */
  note: z.string().optional(),
  /** The id that a resume names. */
  pause: z.string().optional(),
  /** The one workflow that may start its episodes. */
  driver: z.string().optional(),
  capUsd: z.number().optional(),
  /** For showing. The episodes are what counts. */
  counts: Counts,
  spentUsd: z.number(),
  homeQueue: z.string(),
  /** Those that say which desktop the command's shell was on. */
  variables: z.record(z.string(), z.string()),
});
export type EvaluationState = z.infer<typeof EvaluationState>;

export const EvaluationProgress = z.object({
  ...EvaluationState.omit({ format: true, version: true, homeQueue: true, variables: true }).shape,
  id: EvaluationId,
});
export type EvaluationProgress = z.infer<typeof EvaluationProgress>;
