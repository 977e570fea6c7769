import { z } from 'zod';
import { artifact, Hash } from './artifact.ts';
import { Values } from './template-schemas.ts';

const Settings = z.record(z.string(), z.unknown());
const oneOrEach = <T extends z.ZodType>(schema: T) => z.union([schema, z.array(schema.nullable())]);

export const SetUpStep = z.object({ type: z.string().min(1), parameters: Settings.default({}) });
export type SetUpStep = z.infer<typeof SetUpStep>;

/** Names a getter by `type`. The other keys are that getter's. */
export const Getter = z.looseObject({ type: z.string().min(1) });
export type Getter = z.infer<typeof Getter>;

const GetterOrNone = z.union([Getter, z.strictObject({}).transform(() => null)]);

const Evaluator = z.object({
  postconfig: z.array(SetUpStep).default([]),
  func: z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]),
  conj: z.enum(['and', 'or']).default('and'),
  result: oneOrEach(GetterOrNone).nullish(),
  expected: oneOrEach(GetterOrNone).nullish(),
  options: oneOrEach(Settings).nullish(),
});

const VariantRole = z.enum(['demonstration', 'held-out']);
export const Variant = z.strictObject({
  family: z.string().min(1),
  name: z.string().min(1),
  role: VariantRole,
});
export type Variant = z.infer<typeof Variant>;

/** A task as OSWorld and Windows Agent Arena write it. Their runners ignore the last two keys. */
export const TaskFile = z.object({
  instruction: z.string().trim().min(1),
  config: z.array(SetUpStep).default([]),
  related_apps: z.array(z.string()).default([]),
  evaluator: Evaluator,
  reprise: z
    .strictObject({
      variant: Variant.optional(),
      parameters: Values.default({}),
      /** For each program that the task starts, the Debian packages that bring it. */
      needs: z.record(z.string(), z.string()).default({}),
    })
    .optional(),
  trace2task: z
    .object({
      family_id: z.string().min(1),
      variant_id: z.string().min(1),
      variant_role: z.string(),
      recordable: z.boolean().optional(),
    })
    .optional(),
});
export type TaskFile = z.infer<typeof TaskFile>;

/** One metric of an evaluator, with the getters that feed it. */
export const Check = z.strictObject({
  metric: z.string(),
  result: Getter,
  expected: Getter.optional(),
  options: Settings,
});
export type Check = z.infer<typeof Check>;

/** A loaded task. It holds the answer, so an agent is given only `instruction` and `parameters`. */
export const Task = artifact('task', {
  /** The file's name without `.json`, which is what both benchmarks go by. */
  id: z.string(),
  /** The name of the file's folder. */
  domain: z.string(),
  file: z.string(),
  /** Of the file's bytes. */
  hash: Hash,
  instruction: z.string(),
  applications: z.array(z.string()),
  variant: Variant.optional(),
  parameters: Values,
  needs: z.record(z.string(), z.string()),
  config: z.array(SetUpStep),
  postconfig: z.array(SetUpStep),
  /** Whether the right answer is to give up. Such a task has no checks. */
  infeasible: z.boolean(),
  conjunction: z.enum(['and', 'or']),
  checks: z.array(Check),
});
export type Task = z.infer<typeof Task>;

/** What a trace says of the task that it demonstrates. Unless it was interrupted, the evaluator passed. */
export const RecordedTask = Task.pick({ id: true, hash: true, variant: true })
  .extend({ scripted: z.boolean() })
  .refine(({ variant }) => variant?.role !== 'held-out', 'a held-out variant cannot be a demonstration');
export type RecordedTask = z.infer<typeof RecordedTask>;

/** Says that the machine was cleared and set up, and that the evaluator did not already pass. */
export const TaskReset = artifact('task-reset', {
  task: z.string(),
  hash: Hash,
  machine: z.enum(['sandbox', 'vm']),
  /** Absent for an infeasible task, and where the evaluator cannot run before its `postconfig`. */
  startScore: z.number().optional(),
  /** Commands that failed in a VM, which the benchmarks let pass. */
  warnings: z.array(z.string()),
  durationMs: z.int(),
  /** The part of `durationMs` that went on applications starting, and on the task's own `sleep` steps. */
  applicationMs: z.int(),
});
export type TaskReset = z.infer<typeof TaskReset>;

export const TaskScore = z.strictObject({
  /** From 0 to 1. Only 1 is a success. */
  score: z.number().min(0).max(1),
  /** Those that ran: the first to settle the result is the last. */
  checks: z.array(z.strictObject({ metric: z.string(), score: z.number(), found: z.string() })),
});
export type TaskScore = z.infer<typeof TaskScore>;
