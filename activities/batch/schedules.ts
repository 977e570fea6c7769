import { ApplicationFailure, Context } from '@temporalio/activity';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { BatchSchedule } from '../../artifacts-schema/operations/schedules.ts';
import { currentWorkflow, discreetly, unauthorized } from '../run/activity.ts';
import { getNamed, updateNamed } from '../store/named.ts';
import type { Store } from '../store/store.ts';
import { announce, type Notifier } from './notices.ts';

export const scheduleFolder = 'schedules';
export const scheduleName = (id: string): string => `${scheduleFolder}/${id}`;

/** Gives the id of the batch that it started or attached to. */
type Opener = (schedule: BatchSchedule, signal: AbortSignal) => Promise<string>;

export function createScheduleActivities(store: Store, open: Opener, show: Notifier) {
  const note = (id: string, result: string) =>
    updateNamed(
      store,
      BatchSchedule,
      scheduleName(id),
      (schedule) => schedule && { ...schedule, last: { at: new Date().toISOString(), result } },
    );

  async function refuse(
    { id, variables, options: { name, webhook, notify } }: BatchSchedule,
    error: UsageError,
  ): Promise<never> {
    await note(id, error.message);
    const text = `The scheduled batch of ${name} did not start. "reprise schedules" says why.`;
    await announce(
      show,
      { webhook, notify: notify ? variables : undefined },
      { event: 'refused', name, text },
    );
    throw ApplicationFailure.nonRetryable(text, 'Refused');
  }

  return {
    /** Safe to repeat: the same command attaches to its batch, or finds its rows in the ledger. */
    openScheduledBatch: (id: string): Promise<{ batchId: string }> =>
      discreetly(async (signal) => {
        const schedule =
          currentWorkflow().workflowId.startsWith(id) &&
          (await getNamed(store, BatchSchedule, scheduleName(id)));
        if (!schedule || schedule.homeQueue !== Context.current().info.taskQueue) throw unauthorized();
        const batchId = await open(schedule, signal).catch((error: unknown) => {
          if (error instanceof UsageError) return refuse(schedule, error);
          throw error;
        });
        await note(id, batchId);
        return { batchId };
      }),
  };
}
export type ScheduleActivities = ReturnType<typeof createScheduleActivities>;
