import { z } from 'zod';
import { artifact } from './artifact.ts';
import { RowSource, RunId } from './run.ts';
import { Values } from './template-schemas.ts';

/** What one run put into an application, or may have. It names no blob, so it outlasts the run's evidence. */
export const LedgerEntry = artifact('ledger-entry', {
  runId: RunId,
  at: z.iso.datetime(),
  /** `uncertain`: it failed after a commit, and a person has yet to say what happened. */
  state: z.enum(['entered', 'uncertain']),
  reason: z.string(),
  values: Values,
  outputs: Values,
  row: RowSource.optional(),
});
export type LedgerEntry = z.infer<typeof LedgerEntry>;
