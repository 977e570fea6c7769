import { z } from 'zod';
import { artifact, Hash } from '../artifact.ts';
import { GateVerdict } from './gate.ts';

const sentence = z.string().trim().min(1).max(2000);

export const Prediction = z.object({
  statement: sentence,
  observableTest: sentence,
  tasks: z.array(z.string()).min(1).max(20),
  /** Whether promotion depends on it. True unless it says otherwise. */
  required: z.boolean().optional(),
});
export type Prediction = z.infer<typeof Prediction>;

export const Proposal = z.object({
  targets: z.array(z.string()).min(1).max(10),
  locations: z
    .array(z.object({ path: z.string(), anchor: sentence }))
    .min(1)
    .max(20),
  kind: z.enum(['parameter', 'prompt', 'control_flow', 'new_component']),
  summary: sentence,
  genericity: sentence,
  predictions: z.array(Prediction).min(1).max(8),
  priorAttempts: z.array(z.object({ attempt: z.int(), response: sentence })).optional(),
});
export type Proposal = z.infer<typeof Proposal>;

/** The new text of each file that changed. Null deletes it. */
export const Edits = z.record(z.string(), z.string().nullable());
export type Edits = z.infer<typeof Edits>;

/** The Engineer's work so far. `turns` are those of the tool loop. */
export const Draft = artifact('campaign-draft', { edits: Edits, turns: z.array(z.string()) });
export type Draft = z.infer<typeof Draft>;

/** The files of a harness that is not ours. */
export const SourceTree = artifact('source-tree', {
  files: z.record(z.string(), z.strictObject({ blob: Hash, executable: z.boolean() })),
});

const judgement = {
  task: z.string(),
  /** `already_true`: the runs from before the edit bear it out too. */
  verdict: z.enum(['supported', 'contradicted', 'already_true', 'inconclusive', 'missing']),
  summary: z.string(),
  citations: z.array(
    z.strictObject({ side: z.enum(['old', 'new']), run: z.int(), step: z.int(), claim: z.string() }),
  ),
};
export const Judgement = artifact('campaign-judgement', judgement);
export type Judgement = z.infer<typeof Judgement>;

export const Attempt = z.strictObject({
  /** Counts every one that was opened, whether or not it was evaluated. */
  number: z.int(),
  round: z.int(),
  base: Hash,
  /** Frozen before any edit. */
  proposal: Proposal.optional(),
  /** The faults of each proposal or edit that was sent back. */
  repairs: z.array(z.array(z.string())),
  /** It passed L0 and L1, so the attempt counts. */
  candidate: z.strictObject({ harness: Hash, diff: Hash, report: z.string() }).optional(),
});
export type Attempt = z.infer<typeof Attempt>;

export const LedgerEntry = Attempt.extend({
  /** `dropped`: it never came to rollouts, and used no attempt. */
  outcome: z.enum(['promoted', 'rolled_back', 'aborted', 'dropped']),
  reason: z.string(),
  gate: GateVerdict.optional(),
  /** For each required prediction. */
  behaviour: z.array(
    z.strictObject({ statement: z.string(), passed: z.boolean(), tasks: z.array(Judgement) }),
  ),
  rollouts: z.int(),
  at: z.iso.datetime(),
});
export type LedgerEntry = z.infer<typeof LedgerEntry>;
