import { z } from 'zod';
import { artifact, Hash } from '../artifact.ts';
import type { Verdict } from '../episode.ts';
import { Counts } from '../evaluation.ts';
import { Difference, Interval, Rate, Spread } from '../statistics.ts';
import { Condition, Gap, HumanCost } from './manifest.ts';

export const Measure = z.enum([
  ...(['actions', 'model_calls', 'recoveries', 'cost_usd', 'input_tokens', 'output_tokens'] as const),
  ...(['duration_ms', 'reset_ms', 'set_up_ms', 'run_ms', 'model_ms', 'verify_ms'] as const),
]);
export type Measure = z.infer<typeof Measure>;

/** A line of `episodes.csv`: one scheduled episode, of ours or from a result tree. What is not known is absent. */
export type TidyEpisode = Partial<Record<Measure, number>> & {
  episode: number;
  task: string;
  family?: string;
  condition: string;
  drift?: string;
  repetition: number;
  /** Absent if it was not run. */
  verdict?: Verdict;
  score?: number;
  claim?: 'done' | 'halted' | 'infeasible';
  failure_phase?: string;
  redone?: number;
  started_at?: string;
  target?: string;
  run_id?: string;
  reason?: string;
};

const figure = z.number().nullable();

/** The first three are of every scheduled episode, and have no rate until all have been run. */
export const Outcomes = z.strictObject({
  success: Rate,
  /** It said that it was done, and the evaluator disagreed. */
  silentWrong: Rate,
  halted: Rate,
  /** Of the episodes that have a score. */
  successScored: Rate,
  /** Success if every episode with no score had failed, and if every one had passed. */
  successBounds: Interval.nullable(),
  counts: Counts,
});
export type Outcomes = z.infer<typeof Outcomes>;

/** With no `mode`, it comes from a result tree. */
export const ConditionReport = z.strictObject({
  ...Condition.partial({ mode: true }).shape,
  ...Outcomes.shape,
  tasks: z.int(),
  /** Of the episodes that infrastructure did not lose. */
  measures: z.record(Measure, Spread),
  /** Attempts that were cut short or lost, and made again. */
  redone: z.int(),
  humanSeconds: figure,
  leakage: z.boolean(),
});
export type ConditionReport = z.infer<typeof ConditionReport>;

/** A condition less the baseline, on the tasks that both have. */
export const Contrast = z.strictObject({
  condition: z.string(),
  success: Difference,
  /** `success.p`, corrected for the number of contrasts. */
  holmP: figure,
  successScored: Difference,
  /** Variants of a family share a demonstration, so this is the more cautious. */
  successByFamily: Difference,
  measures: z.record(Measure, Difference),
});
export type Contrast = z.infer<typeof Contrast>;

const Slice = z.strictObject({ name: z.string(), condition: z.string(), ...Outcomes.shape });
export type Slice = z.infer<typeof Slice>;

export const StudyReport = artifact('study-report', {
  name: z.string(),
  title: z.string(),
  /** The evaluation, its state and its manifest. A report of result trees alone has none. */
  id: z.string().optional(),
  status: z.string().optional(),
  manifest: Hash.optional(),
  model: z.string().optional(),
  baseline: z.string(),
  counts: Counts,
  /** With the attempts that do not count. */
  spentUsd: figure,
  conditions: z.array(ConditionReport),
  contrasts: z.array(Contrast),
  byDrift: z.array(Slice),
  byFamily: z.array(Slice),
  /** On the tasks that have every revision. Revision 0 is the pack before any feedback. */
  learningCurve: z.array(
    z.strictObject({ revision: z.int(), condition: z.string(), success: Rate, humanSeconds: figure }),
  ),
  humanCosts: z.array(HumanCost),
  gaps: z.array(Gap),
  /** What a reader must know before trusting a figure. */
  caveats: z.array(z.string()),
});
export type StudyReport = z.infer<typeof StudyReport>;
