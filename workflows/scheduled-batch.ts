import { proxyActivities } from '@temporalio/workflow';
import type { ScheduleActivities } from '../activities/batch/schedules.ts';
import { journaled } from './policies.ts';

/** Starts a batch as its command would. `schedule` names the standing order in the store. */
export function startScheduledBatch(schedule: string, homeQueue: string): Promise<{ batchId: string }> {
  const { openScheduledBatch } = proxyActivities<ScheduleActivities>({ ...journaled, taskQueue: homeQueue });
  return openScheduledBatch(schedule);
}
