import type { Receipt } from '../../artifacts-schema/receipt.ts';
import { mayHaveCommitted } from '../run/ledger.ts';
import type { Records } from '../run/records.ts';
import { type RunLog, storedReceipt } from '../run/run-log.ts';

const mostAttempts = 3;

export type Attempts =
  | { status: 'ended'; receipt: Receipt }
  | { status: 'open'; log: RunLog; failed?: Receipt }
  | { status: 'due'; runId: string; failed?: Receipt };

/**
 * A row that committed nothing starts again, as it should when the application was restarted under it. The same
 * failure twice is the row's own.
 */
const deservesAnother = (receipt: Receipt, before?: Receipt) =>
  receipt.outcome === 'failed_execution' && !mayHaveCommitted(receipt) && receipt.reason !== before?.reason;

/** A row's runs have ids that follow from its number, so none can be requested twice. */
export async function attemptsAt(records: Records, batchId: string, row: number): Promise<Attempts> {
  let failed: Receipt | undefined;
  for (let attempt = 1; ; attempt++) {
    const runId = `${batchId}-row${row}${attempt > 1 ? `-try${attempt}` : ''}`;
    const receipt = await storedReceipt(records.store, runId);
    if (!receipt) {
      const log = await records.log(runId);
      return log ? { status: 'open', log, failed } : { status: 'due', runId, failed };
    }
    if (attempt === mostAttempts || !deservesAnother(receipt, failed)) return { status: 'ended', receipt };
    failed = receipt;
  }
}
