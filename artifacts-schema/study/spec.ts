import { z } from 'zod';
import { longestHorizon } from '../agent.ts';
import { Effort } from '../model.ts';
import {
  AgentEntry,
  episodeKeys,
  Label,
  ProgramEntry,
  refuseRepeatedIds,
  Repetitions,
  Sandboxes,
  Texts,
  versionKey,
} from '../spec-parts.ts';

// A study file. Its keys are Trace2Task's, where that has one for the thing.

/** In these, a model plans every step, and they differ only in what it is shown. */
export const soloModes = [
  'baseline',
  'trace',
  'compiled',
  'narrated_compiled',
  'feedback',
  'mismatched_trace',
] as const;
export const Mode = z.enum([...soloModes, 'model_free', 'hybrid', 'external']);
export type Mode = z.infer<typeof Mode>;

export const isSolo = (mode: Mode): boolean => soloModes.some((solo) => solo === mode);
export const needsModel = (mode: Mode): boolean => isSolo(mode) || mode === 'hybrid';

const Words = z.string().max(4000);
const Labels = z.array(Label).max(100);
const Notes = z.record(z.string(), z.unknown());

const ConditionEntry = z
  .strictObject({
    id: Label,
    runtime_mode: Mode,
    purpose: Words.optional(),
    /** Its key in a task's `taskpacks`. */
    taskpack_role: Label.optional(),
    /** For `compiled`: the compiler's own output, or what a person confirmed. */
    snapshot: z.enum(['automatic', 'reviewed']).optional(),
    feedback_revision: z.int().min(1).max(100).optional(),
    agent: AgentEntry.optional(),
    /** For `external`: the agent is given the recording's input events. */
    demonstration: z.boolean().optional(),
    include_task_tags: Labels.optional(),
    human_cost_keys: Labels.optional(),
  })
  .superRefine((entry, context) => {
    const owners = {
      snapshot: 'compiled',
      feedback_revision: 'feedback',
      agent: 'external',
      demonstration: 'external',
    };
    for (const [key, mode] of Object.entries(owners))
      if (key in entry && entry.runtime_mode !== mode)
        context.addIssue({ code: 'custom', path: [key], message: `it goes with runtime_mode ${mode}` });
    if (entry.runtime_mode === 'external' && !entry.agent)
      context.addIssue({ code: 'custom', path: ['runtime_mode'], message: 'external needs an agent' });
  });
export type ConditionEntry = z.infer<typeof ConditionEntry>;

const TaskEntry = z.strictObject({
  id: Label,
  /** A task file in OSWorld's format, or a folder, which stands for all but its demonstration variants. */
  task: z.string().min(1).optional(),
  /** A task file's name, to be looked for. */
  waa_task_id: z.string().optional(),
  instruction: z.string().optional(),
  values: Texts.optional(),
  /** `NAME` or `NAME@REVISION`, for every role or for each. The default is the family's name. */
  pack: z.string().optional(),
  taskpacks: z.record(z.string(), z.string()).optional(),
  app: Label.optional(),
  family_id: Label.optional(),
  tags: Labels.optional(),
  split: Label.optional(),
  status: Label.optional(),
  parameterized: z.boolean().optional(),
  demonstration_variant: z.string().optional(),
  evaluation_variant: z.string().optional(),
  waa_json_name: z.string().optional(),
  human_cost_seconds: z.record(z.string(), z.number().nullable()).optional(),
  ...episodeKeys,
});
export type TaskEntry = z.infer<typeof TaskEntry>;

const edge = z.int().min(320).max(8192);

/** One with nothing but an id is the desktop as it was demonstrated. */
const DriftEntry = z.strictObject({
  id: Label,
  environment: Texts.optional(),
  screen: z.strictObject({ width: edge, height: edge }).optional(),
  command: ProgramEntry.optional(),
});

const Dollars = z.number().nonnegative();
const least = z.int().nonnegative().optional();

export const StudyFile = z.strictObject({
  schema_version: versionKey,
  study_id: Label,
  title: Words.optional(),
  /** What paths go from. The default is the file's folder. */
  path_base: z.string().optional(),
  seed: z
    .int()
    .nonnegative()
    .max(2 ** 32 - 1)
    .default(1),
  repetitions: Repetitions.default(1),
  model: z.string().optional(),
  reasoning_effort: Effort.optional(),
  plan_horizon: z.int().min(1).max(longestHorizon).default(5),
  max_actions: z.int().min(1).max(10_000).default(60),
  max_calls: z.int().min(1).max(10_000).default(30),
  harness: z.string().optional(),
  max_cost_usd: Dollars.optional(),
  /** The condition that the others are compared with. */
  baseline: Label.optional(),
  target: z.string().optional(),
  sandboxes: Sandboxes.optional(),
  /** How broad the study means to be. */
  targets: z.strictObject({ apps: least, task_instances: least, parameterized_families: least }).optional(),
  primary_metrics: z.array(Words).optional(),
  analysis_plan: Notes.optional(),
  human_cost_policy: Notes.optional(),
  ...episodeKeys,
  drifts: z.array(DriftEntry).min(1).max(100).superRefine(refuseRepeatedIds).optional(),
  conditions: z
    .array(ConditionEntry)
    .min(1, 'a study needs a condition')
    .max(100)
    .superRefine(refuseRepeatedIds),
  tasks: z.array(TaskEntry).min(1, 'a study needs a task').superRefine(refuseRepeatedIds),
});
export type StudyFile = z.infer<typeof StudyFile>;

/** What a command puts in place of the file's own. Paths are absolute, on the caller's machine. */
export const StudyOptions = z.strictObject({
  file: z.string(),
  out: z.string().optional(),
  target: z.string().optional(),
  sandboxes: Sandboxes.optional(),
  repetitions: Repetitions.optional(),
  model: z.string().optional(),
  effort: z.string().optional(),
  harness: z.string().optional(),
  capUsd: Dollars.optional(),
  /** By `FAMILY:ROLE`, `FAMILY` or `ROLE`. */
  packs: z.record(z.string(), z.string()),
  /** Where tasks that are named by id are looked for. */
  tasks: z.string().optional(),
  /** Ids of tasks, families, conditions and drifts. Of a kind that it does not name, all are kept. */
  only: z.array(z.string()),
});
export type StudyOptions = z.infer<typeof StudyOptions>;
