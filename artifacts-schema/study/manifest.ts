import { z } from 'zod';
import { Evidence } from '../agent.ts';
import { artifact, Hash } from '../artifact.ts';
import { FrozenFile } from '../episode.ts';
import { Mode } from './spec.ts';

/** With a `blocker` a study cannot run, and with a `gap` it can but is not ready. A `note` changes neither. */
export const severities = {
  task_missing: 'blocker',
  task_unsupported: 'blocker',
  evaluator_missing: 'blocker',
  reset_spec_missing: 'blocker',
  taskpack_missing: 'blocker',
  taskpack_unfit: 'blocker',
  traces_differ: 'blocker',
  mismatched_trace_is_same: 'blocker',
  narration_not_human: 'blocker',
  model_unavailable: 'blocker',
  target_unfit: 'blocker',
  cap_unenforceable: 'blocker',
  task_not_ready: 'gap',
  held_out_variant_missing: 'gap',
  leakage: 'gap',
  provenance_unknown: 'gap',
  compile_variants_identical: 'gap',
  reset_missing: 'gap',
  human_cost_missing: 'gap',
  cost_unknown: 'gap',
  cap_below_estimate: 'gap',
  targets_not_met: 'gap',
  git_dirty: 'note',
  human_cost_typed: 'note',
  demonstration_scripted: 'note',
} as const;
export type GapCode = keyof typeof severities;

export const Gap = z.strictObject({
  code: z.enum(Object.keys(severities) as GapCode[]),
  severity: z.enum(['blocker', 'gap', 'note']),
  message: z.string(),
  /** Empty where it concerns the whole study. */
  tasks: z.array(z.string()),
  conditions: z.array(z.string()),
});
export type Gap = z.infer<typeof Gap>;

export const Condition = z.strictObject({
  id: z.string(),
  mode: Mode,
  purpose: z.string().optional(),
  snapshot: z.enum(['automatic', 'reviewed']).optional(),
  feedbackRevision: z.int().optional(),
});
export type Condition = z.infer<typeof Condition>;

/** One piece of a person's work on a pack, which is paid for once however many tasks use it. */
export const HumanCost = z.strictObject({
  pack: z.string(),
  /** `demonstration`, `narration`, `compiler_review` or `feedback_rN`. */
  activity: z.string(),
  /** The trace, narration or revision that it produced. */
  artifact: Hash,
  /** Null where no person's time was measured. */
  seconds: z.number().nullable(),
  /** Narration happens during the demonstration, so it adds nothing to a total. */
  overlaps: z.boolean(),
  method: z.string(),
});
export type HumanCost = z.infer<typeof HumanCost>;

/** What one task has under one condition. */
export const Arm = z.strictObject({
  condition: z.string(),
  pack: z.string().optional(),
  revision: Hash.optional(),
  trace: Hash.optional(),
  /** All that a model which plans every step is shown. */
  evidence: Evidence.optional(),
  humanCosts: z.array(HumanCost),
});
export type Arm = z.infer<typeof Arm>;

const Checkout = z.strictObject({ commit: z.string(), dirty: z.boolean(), diffSha256: Hash }).nullable();
export type Checkout = z.infer<typeof Checkout>;

const figure = z.number().nullable();

/** It holds no time of its own, so planning an unchanged study again gives the same hash, and the same results. */
export const StudyManifest = artifact('study-manifest', {
  name: z.string(),
  title: z.string(),
  seed: z.int(),
  repetitions: z.int(),
  episodes: z.int(),
  baseline: z.string(),
  analysisPlan: z.record(z.string(), z.unknown()).optional(),
  /** The spec, then every task, reset and program file. */
  files: z.array(FrozenFile),
  git: z.strictObject({ study: Checkout, reprise: Checkout }),
  /** The same for every condition that has a model. */
  policy: z
    .strictObject({
      model: z.string(),
      effort: z.string().optional(),
      planHorizon: z.int(),
      maxActions: z.int(),
      maxCalls: z.int(),
      harness: Hash.optional(),
    })
    .optional(),
  targets: z.array(z.string()),
  conditions: z.array(Condition),
  drifts: z.array(z.string()),
  tasks: z.array(
    z.strictObject({
      id: z.string(),
      family: z.string().optional(),
      app: z.string().optional(),
      /** The task file's own id and hash. */
      source: z.strictObject({ id: z.string(), sha256: Hash }).optional(),
      arms: z.array(Arm),
    }),
  ),
  /** Of the episodes' full descriptions, in the order of the schedule. */
  scheduleSha256: Hash,
  cost: z.strictObject({ estimateUsd: figure, mostUsd: figure, capUsd: figure }),
  gaps: z.array(Gap),
  runnable: z.boolean(),
  ready: z.boolean(),
});
export type StudyManifest = z.infer<typeof StudyManifest>;
