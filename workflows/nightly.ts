import { executeChild, proxyActivities, workflowInfo } from '@temporalio/workflow';
import type { NightlyActivities } from '../activities/evaluate/suite/nightly-activities.ts';
import { workflowTaskTimeout } from '../artifacts-schema/run-progress.ts';
import { runEvaluation } from './evaluation.ts';
import { journaled } from './policies.ts';

/** Runs a suite, and fails if a case did worse than last time. `schedule` names the standing order in the store. */
export async function runNightlySuite(schedule: string, homeQueue: string): Promise<{ evaluation: string }> {
  const { openNightly, reportNightly } = proxyActivities<NightlyActivities>({
    ...journaled,
    taskQueue: homeQueue,
  });
  const startedAt = workflowInfo().startTime.toISOString();
  const evaluation = await openNightly(schedule, startedAt);
  await executeChild(runEvaluation, {
    workflowId: evaluation,
    args: [evaluation],
    workflowTaskTimeout,
    parentClosePolicy: 'REQUEST_CANCEL',
  });
  await reportNightly(schedule, startedAt);
  return { evaluation };
}
