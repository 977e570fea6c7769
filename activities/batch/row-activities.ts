import { Context } from '@temporalio/activity';
import type { RowTurn } from '../../artifacts-schema/batch-progress.ts';
import type { BatchPlan, PlannedRow } from '../../artifacts-schema/batch.ts';
import { isSuccess } from '../../artifacts-schema/outcome.ts';
import type { RunRequest } from '../../artifacts-schema/run.ts';
import { currentWorkflow, discreetly, unauthorized } from '../run/activity.ts';
import { closeRun } from '../run/receipt.ts';
import { firstExit } from '../run/route.ts';
import { RunLog } from '../run/run-log.ts';
import { isRunning } from '../run/turn.ts';
import { attemptsAt } from './attempts.ts';
import type { Batch, Batches } from './batches.ts';
import { sourcesIn } from './row-source.ts';

type Assignment = { index: number; lane: number; afterFailure: boolean };

export async function batchOfCaller(batches: Batches): Promise<Batch> {
  const batch = await batches.find(currentWorkflow().workflowId);
  if (!batch) throw unauthorized();
  return batch;
}

function requestFor(plan: BatchPlan, row: PlannedRow): Omit<RunRequest, 'runId' | 'desktop' | 'abandon'> {
  const { batchId, name, revision, sharing, rehearse } = plan;
  const sharesData = plan.lanes.length > 1;
  return {
    name,
    revision,
    holder: batchId,
    values: row.values,
    sharing,
    rehearse,
    sharesData,
    agent: plan.agent,
    row: sourcesIn(plan)(row),
  };
}

async function advance(batches: Batches, assignment: Assignment): Promise<RowTurn> {
  const { records, store } = batches;
  const { plan, state, tally } = await batchOfCaller(batches);
  const [row, lane] = [tally.toEnter[assignment.index], plan.lanes[assignment.lane]];
  if (!row || !lane) throw unauthorized();
  if (state.status !== 'open') return { status: 'stopped' };

  const attempts = await attemptsAt(records, plan.batchId, row.number);
  if (attempts.status === 'ended') {
    const { outcome } = attempts.receipt;
    return { status: isSuccess(outcome) ? 'succeeded' : outcome === 'canceled' ? 'stopped' : 'failed' };
  }
  if (attempts.status === 'due') {
    const leftovers =
      assignment.afterFailure || Boolean(attempts.failed) || (plan.rehearse && assignment.index > 0);
    const { runId } = attempts;
    await RunLog.request(store, {
      ...requestFor(plan, row),
      runId,
      desktop: lane.desktop,
      abandon: leftovers,
    });
    const first = firstExit(await records.pack(plan.revision));
    return { status: 'due', runId, desktopQueue: lane.queue, first, number: row.number };
  }
  const { runId, desktop } = attempts.log.request;
  if (attempts.log.standing.execution && !(await isRunning(Context.current().client, runId))) {
    await closeRun(records, attempts.log, 'broken');
    return advance(batches, assignment);
  }
  const { queue } = plan.lanes.find((other) => other.desktop === desktop) ?? lane;
  return { status: 'due', runId, desktopQueue: queue, number: row.number };
}

export const createRowActivities = (batches: Batches) => ({
  /** Says how a row ended, or else which run to start for it, which it requests if need be. */
  advanceRow: (assignment: Assignment): Promise<RowTurn> => discreetly(() => advance(batches, assignment)),

  notePause: (pause: string | undefined): Promise<void> =>
    discreetly(() => batches.change(currentWorkflow().workflowId, { pause })),
});
export type RowActivities = ReturnType<typeof createRowActivities>;
