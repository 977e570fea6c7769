import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import { Context, log } from '@temporalio/activity';
import { messageOf } from '../../artifacts-schema/errors.ts';
import { currentWorkflow, discreetly, unauthorized } from '../run/activity.ts';
import type { Site } from '../run/attendance.ts';
import { openRuns } from '../run/open-runs.ts';
import { closeRun } from '../run/receipt.ts';
import { isRunning } from '../run/turn.ts';
import type { Batch, Batches } from './batches.ts';
import { announce, noticeOf, type Notifier } from './notices.ts';
import { saveResults } from './results.ts';
import { batchOfCaller } from './row-activities.ts';

const lookMs = 200;
// Rewriting a large results file must not take more than a small share of the time.
const restPerWrite = 20;

/** The results file must not hold up the rows. */
const warn = (error: unknown) => log.warn(messageOf(error));

/** Ends a batch's authority, and gives a receipt to any row that it requested and never started. Safe to repeat. */
export async function closeBatch(
  batches: Batches,
  temporal: Client,
  batchId: string,
  status: 'finished' | 'stopped',
): Promise<void> {
  await batches.change(batchId, { status });
  for (const run of await openRuns(batches.records)) {
    const { holder, runId } = run.request;
    if (holder === batchId && !(await isRunning(temporal, runId)))
      await closeRun(batches.records, run, 'canceled');
  }
}

export function createReportActivities(batches: Batches, provisions: Site['provisions'], show: Notifier) {
  async function currentBatch(): Promise<Batch> {
    const batch = await batchOfCaller(batches);
    if (batch.plan.homeQueue !== Context.current().info.taskQueue) throw unauthorized();
    await batch.tally.refresh();
    return batch;
  }

  async function keepReporting(signal: AbortSignal): Promise<never> {
    let saved: number | undefined;
    for (let paused = false; ; await delay(lookMs, undefined, { signal })) {
      const { plan, state, tally } = await currentBatch();
      if (state.status !== 'open') continue;
      const progress = tally.progress(state);
      const wasPaused = paused;
      paused = progress.waits.some(({ kind }) => kind === 'person' || kind === 'secret');
      if (paused && !wasPaused) void announce(show, plan, noticeOf('paused', progress));
      if (saved === progress.ended) continue;
      const startedMs = performance.now();
      await saveResults(tally).then(() => (saved = progress.ended), warn);
      await delay((performance.now() - startedMs) * restPerWrite, undefined, { signal });
    }
  }

  return {
    /** Keeps the results file current, and announces each pause, until it is cancelled. */
    keepReporting: (): Promise<never> => discreetly(keepReporting),

    finishBatch: (ending: 'finished' | 'stopped'): Promise<void> =>
      discreetly(async () => {
        const { workflowId } = currentWorkflow();
        await closeBatch(batches, Context.current().client, workflowId, ending);
        provisions.delete(workflowId);
        const { plan, state, tally } = await currentBatch();
        await saveResults(tally).catch(warn);
        await announce(show, plan, noticeOf(ending, tally.progress(state)));
      }),
  };
}
export type ReportActivities = ReturnType<typeof createReportActivities>;
