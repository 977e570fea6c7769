import { z } from 'zod';
import { AgentChoice } from '../agent.ts';
import { BatchProgress, RowResult } from '../batch.ts';
import { LedgerEntry } from '../ledger.ts';
import { ModelUse } from '../model.ts';
import { Sharing } from '../presence.ts';
import { RowsOptions } from '../rows-options.ts';
import { RunId } from '../run.ts';
import { Values } from '../template-schemas.ts';
import type { Operations } from './operation.ts';
import { SecretsNeeded } from './runs.ts';

export const BatchOptions = z.strictObject({
  name: z.string(),
  /** Both are absolute paths on the caller's machine. */
  file: z.string(),
  out: z.string().optional(),
  reading: RowsOptions,
  key: z.string().optional(),
  groupBy: z.string().optional(),
  allowEmpty: z.boolean(),
  limit: z.int().positive().optional(),
  again: z.boolean(),
  /** What to do with rows that look like ones from another table. Without it, they are asked about. */
  overlap: z.enum(['skip', 'enter']).optional(),
  rehearse: z.boolean(),
  targets: z.array(z.string()).min(1),
  sharing: Sharing,
  pauseAfter: z.int().positive(),
  webhook: z.string().optional(),
  notify: z.boolean().optional(),
  /** Its limits are for the whole batch. Without it, the settings name no model either. */
  agent: AgentChoice.optional(),
});
export type BatchOptions = z.infer<typeof BatchOptions>;

export const BatchReport = BatchProgress.extend({
  results: z.string(),
  /** Why the results are not in the file that was asked for. */
  warning: z.string().optional(),
  rows: z.array(RowResult.extend({ row: z.int() })),
  modelUse: ModelUse.optional(),
  url: z.string().optional(),
});
export type BatchReport = z.infer<typeof BatchReport>;

export const batchOperations = {
  /** Checks every row and starts the batch, or names the open one that the same command started. Safe to repeat. */
  startBatch: {
    request: z.strictObject({ batchId: RunId, options: BatchOptions, secrets: Values }),
    event: z.strictObject({ note: z.string() }),
    reply: z.union([
      z.strictObject({ batchId: RunId }),
      /** Nothing was done. Each line describes a row; ask again with `overlap`. */
      z.strictObject({ ambiguous: z.array(z.string()) }),
      SecretsNeeded,
    ]),
  },
  followBatch: {
    request: z.strictObject({ batchId: RunId, secrets: Values }),
    event: BatchProgress,
    reply: BatchReport,
  },
  /** Applies a person's verdicts, by run, and lists what is still uncertain. */
  reconcile: {
    request: z.strictObject({
      name: z.string().optional(),
      verdicts: z.record(z.string(), z.enum(['done', 'redo'])),
    }),
    reply: z.array(LedgerEntry.extend({ name: z.string() })),
  },
} satisfies Operations;
