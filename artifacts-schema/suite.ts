import { z } from 'zod';
import { artifact } from './artifact.ts';
import { AgentChoice } from './agent.ts';
import { Counts } from './evaluation.ts';
import {
  AgentEntry,
  episodeKeys,
  Label,
  refuseRepeatedIds,
  Repetitions,
  Sandboxes,
  Texts,
  versionKey,
} from './spec-parts.ts';

const shared = { ...episodeKeys, repetitions: Repetitions.optional(), agent: AgentEntry.optional() };

const Case = z.strictObject({
  id: Label,
  pack: z.string().optional(),
  /** A task file in OSWorld's format, or a folder of them. In Trace2Task's suites it names the pack. */
  task: z.string().min(1).optional(),
  instruction: z.string().optional(),
  values: Texts.optional(),
  ...shared,
});
export type Case = z.infer<typeof Case>;

export const SuiteFile = z.strictObject({
  schema_version: versionKey,
  id: Label,
  target: z.string().optional(),
  sandboxes: Sandboxes.optional(),
  ...shared,
  cases: z.array(Case).min(1, 'a suite needs a case').superRefine(refuseRepeatedIds),
});
export type SuiteFile = z.infer<typeof SuiteFile>;

export const SuiteOptions = z.strictObject({
  /** Both are absolute paths on the caller's machine. */
  file: z.string(),
  out: z.string(),
  target: z.string().optional(),
  sandboxes: Sandboxes.optional(),
  repetitions: Repetitions.optional(),
  /** By case, in place of what the file names. */
  packs: z.record(z.string(), z.string()),
  agent: AgentChoice,
});
export type SuiteOptions = z.infer<typeof SuiteOptions>;

const figure = z.number().nullable();

/** Both rates are of the attempts that infrastructure did not lose, and null when there are none. */
const CaseSummary = z.strictObject({
  case_id: z.string(),
  counts: Counts,
  verified_rate: figure,
  completion_rate: figure,
  mean_elapsed_ms: figure,
});
export type CaseSummary = z.infer<typeof CaseSummary>;

/** Its keys are Trace2Task's, where that has one for the thing. */
export const SuiteSummary = artifact('suite-summary', {
  suite_id: z.string(),
  evaluation_id: z.string(),
  status: z.string(),
  started_at: z.iso.datetime(),
  total_attempts: z.int(),
  verified_attempts: z.int(),
  completed_attempts: z.int(),
  ...CaseSummary.omit({ case_id: true }).shape,
  outcomes: z.record(z.string(), z.int()),
  mean_planning_ms: figure,
  mean_model_turns: figure,
  mean_executed_actions: figure,
  cost_usd: figure,
  cases: z.array(CaseSummary),
  /** The run that it was compared with. */
  previous_id: z.string().nullable(),
  regressions: z.array(z.strictObject({ case_id: z.string(), message: z.string() })),
  /** The earlier results of cases that have none this time, for the next run to compare with. */
  carried_over: z.array(CaseSummary),
});
export type SuiteSummary = z.infer<typeof SuiteSummary>;

/** The standing authority to run one suite. */
export const SuiteSchedule = artifact('suite-schedule', {
  id: z.string(),
  name: z.string(),
  cron: z.string(),
  options: SuiteOptions,
  webhook: z.string().optional(),
  homeQueue: z.string(),
  /** Those that say which desktop the command's shell was on. */
  variables: z.record(z.string(), z.string()),
  last: z.strictObject({ at: z.iso.datetime(), result: z.string() }).optional(),
});
export type SuiteSchedule = z.infer<typeof SuiteSchedule>;
