import { z } from 'zod';
import { artifact } from '../artifact.ts';
import { ActionKind } from './rollout.ts';

export const StepOutcome = z.enum([
  ...['no_change', 'landed_off_target', 'wrong_window', 'unintended_dialog', 'changed_not_committed'],
  ...['changed_wrong_content', 'error_reported', 'changed_as_intended', 'exogenous_block', 'unknown'],
] as const);
export type StepOutcome = z.infer<typeof StepOutcome>;

export const Category = z.enum([
  ...['EXOGENOUS', 'INFEASIBILITY_MISSED', 'INFEASIBILITY_MISJUDGED', 'TERMINATION_WITHHELD'],
  ...['PREMATURE_TERMINATION', 'CODE_RESULT_NOT_REFLECTED', 'CODE_OUTPUT_WRONG', 'CODE_ERROR_LOOP'],
  ...['CODE_OUTPUT_UNVERIFIED', 'ACTION_NO_EFFECT', 'GROUNDING_MISS', 'INPUT_TO_WRONG_WINDOW'],
  ...['UNINTENDED_DIALOG', 'EDIT_NOT_COMMITTED', 'APP_SEMANTICS_MISMATCH', 'ERROR_SHOWN_NOT_HANDLED'],
  'TARGET_OR_ROUTE_CHOICE',
] as const);
export type Category = z.infer<typeof Category>;

const sentence = z.string().max(2000);

/** As the Analyst writes it. Runs and steps count from 1. */
export const WrittenFinding = z.object({
  run: z.int(),
  decisiveStep: z.int(),
  outcome: StepOutcome,
  noticed: z.enum(['changed_approach', 'retried_same', 'continued_unaware', 'declared_done', 'run_ended']),
  did: sentence,
  machine: sentence,
  mechanism: sentence,
  counterfactual: sentence.optional(),
  contrast: z.object({ run: z.int(), step: z.int(), did: sentence }).optional(),
  quotes: z.array(sentence).max(8),
});
export type WrittenFinding = z.infer<typeof WrittenFinding>;

export const Finding = WrittenFinding.extend({ task: z.string(), action: ActionKind, category: Category });
export type Finding = z.infer<typeof Finding>;

export const Analysis = artifact('campaign-analysis', {
  task: z.string(),
  stratum: z.enum(['never_positive', 'flip']),
  status: z.enum(['ok', 'no_attributable_failure', 'dropout']),
  findings: z.array(Finding),
  /** Why each finding that was not kept was dropped. */
  dropped: z.array(z.string()),
});
export type Analysis = z.infer<typeof Analysis>;

export const Mode = z.object({
  label: sentence,
  mechanism: sentence,
  membershipTest: sentence,
  behavioralTarget: sentence.optional(),
});

export const Clusters = artifact('campaign-clusters', {
  modes: z.array(Mode.extend({ findings: z.array(Finding) })),
  residue: z.array(Finding),
});
export type Clusters = z.infer<typeof Clusters>;

/** Something that the Engineer may take on. */
export const Lead = z.strictObject({
  id: z.string(),
  lane: z.enum(['recurrent', 'opportunistic']),
  category: Category,
  label: z.string(),
  mechanism: z.string(),
  target: z.string(),
  tasks: z.array(z.string()),
  findings: z.array(Finding),
});
export type Lead = z.infer<typeof Lead>;

/** What is wrong with one harness, best lead first. */
export const Diagnosis = artifact('campaign-diagnosis', {
  analyses: z.array(Analysis),
  queue: z.array(Lead),
});
export type Diagnosis = z.infer<typeof Diagnosis>;
