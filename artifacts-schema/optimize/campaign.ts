import { z } from 'zod';
import { AgentSetup } from '../agent.ts';
import { artifact, Hash } from '../artifact.ts';
import { ModelCall, ModelSetup } from '../model.ts';
import { Attempt, LedgerEntry } from './attempt.ts';
import { Pass } from './rollout.ts';
import { roles, Settings } from './settings.ts';

export const CampaignName = z
  .string()
  .regex(/^[a-z\d][a-z\d_-]{0,63}$/, 'expected up to 64 lower-case letters, digits, - and _');

export const StopReason = z.enum(['round_budget', 'patience', 'nothing_to_fix', 'operator_stop']);

/** From 0 to 1, with a 95% interval. Families are the unit, and an interval needs two that differ. */
const Estimate = z.object({
  clusters: z.int(),
  estimate: z.number().nullable(),
  interval: z.tuple([z.number(), z.number()]).nullable(),
});
const Comparison = z.strictObject({ baseline: Estimate, final: Estimate, delta: Estimate });
export type Comparison = z.infer<typeof Comparison>;

export const FinalReport = artifact('campaign-report', {
  baselineHarness: Hash,
  finalHarness: Hash,
  repeats: z.int(),
  test: Comparison,
  silentWrong: Comparison,
  domains: z.record(z.string(), Comparison),
  tasks: z.array(
    z.strictObject({ task: z.string(), baseline: z.array(z.number()), final: z.array(z.number()) }),
  ),
});
export type FinalReport = z.infer<typeof FinalReport>;

/** One link of the account of the roles' calls. `count` and `costUsd` include the links before it. */
export const Spending = artifact('campaign-spending', {
  previous: Hash.optional(),
  calls: z.array(ModelCall),
  count: z.int(),
  costUsd: z.number().optional(),
});
export type Spending = z.infer<typeof Spending>;

export const Campaign = artifact('campaign', {
  name: CampaignName,
  createdAt: z.iso.datetime(),
  /** Its paths are absolute. */
  settings: Settings,
  models: z.partialRecord(z.enum(roles), ModelSetup),
  /** Present if our own agent makes the rollouts. Each gives it another harness. */
  agent: AgentSetup.optional(),
  /** Where its plans and briefs are written, and the worker that can reach them. */
  folder: z.string(),
  homeQueue: z.string(),
  /** A person accepted that programs run unconfined where they cannot be confined. */
  acceptsUnconfined: z.boolean(),
  tasks: Hash,
  testCommitment: Hash,
  baselineHarness: Hash,
  harness: Hash,
  /** The model, screen and limits that every ingested run must share. */
  identity: z.record(z.string(), z.string()),
  /** Finished passes, by id. */
  passes: z.record(z.string(), Hash),
  /** The passes that are due, and if they are ours to run, their evaluation and the workflow that opened it. */
  plan: z
    .strictObject({
      passes: z.array(Pass),
      evaluation: z.string().optional(),
      openedBy: z.string().optional(),
    })
    .optional(),
  /** The ids of the passes that measure `harness`. */
  baseline: z.array(z.string()).optional(),
  diagnosis: Hash.optional(),
  attempt: Attempt.optional(),
  ledger: z.array(LedgerEntry),
  /** How many evaluations it has opened. */
  evaluations: z.int(),
  stopped: StopReason.optional(),
  test: z
    .strictObject({ reason: z.string(), openedAt: z.iso.datetime(), report: Hash.optional() })
    .optional(),
  /** The one workflow that may work on it. */
  workflowId: z.string().optional(),
  /** What that workflow waits for, or why it ended early. */
  trouble: z.string().optional(),
});
export type Campaign = z.infer<typeof Campaign>;

/** What the workflow is to do next. It names no task and holds no score. `items` may be done in any order. */
export type Move =
  | { kind: 'analyze' | 'cluster' | 'engineer' | 'validate' | 'rollOut'; items: number[] }
  | { kind: 'evaluate'; id: string }
  | { kind: 'rest' };

export type Chore = Extract<Move, { items: number[] }>['kind'];
