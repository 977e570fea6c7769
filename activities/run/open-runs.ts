import type { Client } from '@temporalio/client';
import { closeRun } from './receipt.ts';
import type { Records } from './records.ts';
import { openRunIds, type RunLog } from './run-log.ts';
import { isRunning } from './turn.ts';

// A request is stored just before its workflow is started.
const startMs = 60_000;

export async function openRuns(records: Records): Promise<RunLog[]> {
  const logs = await Promise.all((await openRunIds(records.store)).map((runId) => records.log(runId)));
  return logs.filter((log) => log !== undefined);
}

/** Gives a receipt to each run whose workflow was terminated or never started, and returns the others. */
export async function settleOpenRuns(records: Records, temporal: Client): Promise<RunLog[]> {
  const open: RunLog[] = [];
  for (const log of await openRuns(records)) {
    const { execution, receipt, ended } = log.standing;
    const starting = !execution && !ended && Date.now() - Date.parse(log.requestedAt) < startMs;
    if (!receipt && (starting || (await isRunning(temporal, log.request.runId)))) open.push(log);
    else await closeRun(records, log, 'broken');
  }
  return open;
}
