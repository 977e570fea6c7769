import {
  CancellationScope,
  continueAsNew,
  executeChild,
  isCancellation,
  proxyActivities,
  proxyLocalActivities,
  sleep,
  uuid4,
  workflowInfo,
} from '@temporalio/workflow';
import type { RowActivities } from '../activities/batch/row-activities.ts';
import type { ReportActivities } from '../activities/batch/report-activities.ts';
import type { DesktopActivities } from '../activities/run/desktop-activities.ts';
import type { BatchInput, Lane, RowTurn } from '../artifacts-schema/batch-progress.ts';
import { workflowTaskTimeout } from '../artifacts-schema/run-progress.ts';
import { resumeSignaled } from './pause.ts';
import { bookkeeping, journaled, tidying } from './policies.ts';
import { runPack } from './run.ts';

const { advanceRow, notePause } = proxyLocalActivities<RowActivities>(bookkeeping);

// A short history is quick to replay, which a restarted worker must do before the next row.
const eventsPerExecution = 1500;

/** Enters each row as a child `runPack`, on whichever desktop is free. */
export async function runBatch(batch: BatchInput): Promise<void> {
  const reports = proxyActivities<ReportActivities>({ ...journaled, taskQueue: batch.homeQueue });
  const reporting = new CancellationScope();
  const reported = reporting.run(() => reports.keepReporting()).catch(() => {});
  const [entered] = await Promise.allSettled([enterRows(batch)]);
  reporting.cancel();
  await reported;
  const ending = entered.status === 'fulfilled' ? entered.value : 'stopped';
  if (ending === 'unfinished') return continueAsNew<typeof runBatch>(batch);
  await CancellationScope.nonCancellable(async () => {
    await releaseDesktops(batch);
    await reports.finishBatch(ending);
  });
  if (entered.status === 'rejected') throw entered.reason;
}

const historyIsLong = () =>
  workflowInfo().continueAsNewSuggested || workflowInfo().historyLength > eventsPerExecution;

async function enterRows(batch: BatchInput): Promise<'finished' | 'stopped' | 'unfinished'> {
  let stopped = false;
  const failing = () => batch.lanes.some(({ failures }) => failures >= batch.pauseAfter);

  async function serve(lane: Lane, laneIndex: number): Promise<void> {
    while (batch.next < batch.rows && !stopped && !failing() && !historyIsLong()) {
      const status = await enterRow(batch.next++, laneIndex, lane.failures > 0);
      lane.failures = status === 'failed' ? lane.failures + 1 : 0;
      stopped ||= status === 'stopped';
    }
  }

  for (;;) {
    const served = await Promise.allSettled(batch.lanes.map(serve));
    for (const lane of served) if (lane.status === 'rejected') throw lane.reason;
    if (stopped) return 'stopped';
    if (batch.next >= batch.rows) return 'finished';
    if (!failing()) return 'unfinished';
    await pause(batch);
  }
}

/** The store says which attempt at the row is due, if any, so no history can make one happen twice. */
async function enterRow(index: number, lane: number, afterFailure: boolean): Promise<RowTurn['status']> {
  for (;;) {
    const turn = await advanceRow({ index, lane, afterFailure });
    if (turn.status !== 'due') return turn.status;
    await executeChild(runPack, {
      workflowId: turn.runId,
      args: [{ desktopQueue: turn.desktopQueue, first: turn.first }],
      staticSummary: `Row ${turn.number}`,
      workflowTaskTimeout,
      parentClosePolicy: 'REQUEST_CANCEL',
    }).catch(async (error: unknown) => {
      if (isCancellation(error) && CancellationScope.current().consideredCancelled) throw error;
      await sleep('250ms');
    });
  }
}

async function pause(batch: BatchInput): Promise<void> {
  const id = uuid4();
  // So that a person can put the application right.
  await releaseDesktops(batch);
  const resumed = resumeSignaled(id, `Paused, because ${batch.pauseAfter} rows failed one after another.`);
  await Promise.all([notePause(id), resumed]);
  await notePause(undefined);
  for (const lane of batch.lanes) lane.failures = 0;
}

const releaseDesktops = ({ lanes }: BatchInput) =>
  Promise.allSettled(
    lanes.map(({ queue }) =>
      proxyActivities<DesktopActivities>({ ...tidying, taskQueue: queue }).releaseDesktop(),
    ),
  );
