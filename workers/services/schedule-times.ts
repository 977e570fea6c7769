import { isGrpcServiceError, ScheduleNotFoundError } from '@temporalio/client';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Stack } from '../stack/stack.ts';

const invalidArgument = 3;

function ignoreMissing(error: unknown): undefined {
  if (error instanceof ScheduleNotFoundError) return undefined;
  throw error;
}

export async function nextTimeOf({ temporal }: Stack, id: string): Promise<string | undefined> {
  const described = await temporal.schedule.getHandle(id).describe().catch(ignoreMissing);
  return described?.info.nextActionTimes[0]?.toISOString();
}

export const removeTimes = ({ temporal }: Stack, id: string): Promise<void> =>
  temporal.schedule.getHandle(id).delete().catch(ignoreMissing);

/** Makes or changes the Temporal Schedule that starts `workflowType` with the schedule's id and the home's queue. */
export async function setTimes(
  { temporal, controlQueue, homeQueue }: Stack,
  workflowType: string,
  { id, cron, timeZone }: { id: string; cron: string; timeZone: string },
): Promise<void> {
  const spec = { cronExpressions: [cron], timezone: timeZone };
  const handle = temporal.schedule.getHandle(id);
  try {
    if (await handle.describe().catch(ignoreMissing))
      return await handle.update((schedule) => ({ ...schedule, spec }));
    await temporal.schedule.create({
      scheduleId: id,
      spec,
      action: { type: 'startWorkflow', workflowType, taskQueue: controlQueue, args: [id, homeQueue] },
      // A time that the stack slept through is not made up hours later, when a person may be at the desktop.
      policies: { overlap: 'SKIP', catchupWindow: '1 hour' },
    });
  } catch (error) {
    const { cause } = error as Error;
    if (!isGrpcServiceError(cause) || cause.code.valueOf() !== invalidArgument) throw error;
    throw new UsageError(
      `"${cron}" is not a schedule (${cause.details}). Give five cron fields, such as "0 2 * * 1-5".`,
    );
  }
}
