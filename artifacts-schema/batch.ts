import { z } from 'zod';
import { AgentSetup } from './agent.ts';
import { artifact, Hash } from './artifact.ts';
import { ModelUse } from './model.ts';
import { outcomes } from './outcome.ts';
import { PackName } from './pack-name.ts';
import { Sharing } from './presence.ts';
import { RunId, Wait } from './run.ts';
import { Values } from './template-schemas.ts';

/** `skipped`: the ledger has it already. `pending`: it has not been run, or not to its end. */
export const RowOutcome = z.enum([...outcomes, 'skipped', 'pending']);
export type RowOutcome = z.infer<typeof RowOutcome>;

export const RowResult = z.strictObject({
  outcome: RowOutcome,
  reason: z.string(),
  runId: RunId.optional(),
  outputs: Values,
});
export type RowResult = z.infer<typeof RowResult>;

const FileRow = z.strictObject({ number: z.int(), cells: z.array(z.string()) });

export const PlannedRow = FileRow.extend({
  /** The later rows of the file that are part of the same run. */
  grouped: z.array(FileRow).optional(),
  values: Values,
  /** Set for a row that this batch does not enter. */
  settled: RowResult.optional(),
});
export type PlannedRow = z.infer<typeof PlannedRow>;

export const BatchPlan = artifact('batch-plan', {
  batchId: RunId,
  name: PackName,
  revision: Hash,
  /** Of the table and the options. A command with the same one attaches to this batch. */
  command: Hash,
  table: Hash,
  header: z.array(z.string()),
  rows: z.array(PlannedRow),
  homeQueue: z.string(),
  lanes: z.array(z.strictObject({ desktop: z.string(), queue: z.string() })).min(1),
  sharing: Sharing,
  rehearse: z.boolean(),
  /** How many failures in a row, on one desktop, pause the batch. */
  pauseAfter: z.int().positive(),
  /** The results file, on the machine that the command came from. */
  out: z.string(),
  webhook: z.url().optional(),
  /** The variables that say which desktop is to show notifications: that of the command's shell. */
  notify: z.record(z.string(), z.string()).optional(),
  agent: AgentSetup.optional(),
});
export type BatchPlan = z.infer<typeof BatchPlan>;

/** While it is `open`, the authority for one workflow to request the plan's rows. */
export const BatchState = artifact('batch-state', {
  plan: Hash,
  status: z.enum(['open', 'stopped', 'finished']),
  pause: z.string().optional(),
  /** What its rows have used, and what those that are asking now have set aside. */
  modelUse: ModelUse.optional(),
});
export type BatchState = z.infer<typeof BatchState>;

export const BatchProgress = z.strictObject({
  batchId: RunId,
  name: PackName,
  status: BatchState.shape.status,
  counts: z.record(RowOutcome, z.int()),
  /** Of the rows that this batch enters. */
  toEnter: z.int(),
  ended: z.int(),
  remainingMs: z.int().optional(),
  waits: z.array(Wait),
});
export type BatchProgress = z.infer<typeof BatchProgress>;
