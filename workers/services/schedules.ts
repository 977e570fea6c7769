import { readCheckedRows } from '../../activities/batch/checked-rows.ts';
import { scheduleFolder, scheduleName } from '../../activities/batch/schedules.ts';
import { hashOf } from '../../activities/store/blobs.ts';
import { getNamed, namesIn, removeName, updateNamed } from '../../activities/store/named.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { BatchOptions } from '../../artifacts-schema/operations/batches.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import { BatchSchedule, type scheduleOperations } from '../../artifacts-schema/operations/schedules.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import { newWorkflowId } from '../../artifacts-schema/workflow-id.ts';
import { sessionVariables, withoutSecrets } from '../environment.ts';
import type { Stack } from '../stack/stack.ts';
import { lanesFor, openBatch } from './batch-opening.ts';
import { readRunnable } from './run.ts';
import { nextTimeOf, removeTimes, setTimes } from './schedule-times.ts';
import { secretsFor } from './secrets.ts';
import { listNightlies, removeNightly } from './suites.ts';

export async function openScheduled(
  stack: Stack,
  { id, options, variables }: BatchSchedule,
  signal: AbortSignal,
): Promise<string> {
  const { secrets = {}, environment = { ...withoutSecrets(process.env), ...variables } } =
    stack.work.provisions.get(id) ?? {};
  const caller = { environment, directory: stack.home.root, secrets: {} };
  const opening = {
    batchId: newWorkflowId('batch'),
    options,
    caller,
    secrets,
    unattended: true,
    signal,
    tell() {},
  };
  const opened = await openBatch(stack, opening);
  if ('batchId' in opened) return opened.batchId;
  throw new UsageError('Some rows look like ones from another file. Run the batch yourself to see them.');
}

function checkUnattended({ key, overlap, again }: BatchOptions): void {
  if (again)
    throw new UsageError('With --again, a schedule would enter the same rows every time. Leave it out.');
  if (key === undefined && overlap === undefined) {
    throw new UsageError(
      'Nobody can be asked about rows that a schedule has seen before. Add --key COLUMN, or --overlap.',
    );
  }
}

export function scheduleService(stack: Stack, caller: Caller): Handlers<typeof scheduleOperations> {
  const { store, homeQueue, work } = stack;

  async function listed({ id, cron, last, options: { name, file } }: BatchSchedule) {
    return { id, name, file, cron, last, next: await nextTimeOf(stack, id) };
  }

  return {
    async scheduleBatch({ options, cron, timeZone, secrets: given }) {
      checkUnattended(options);
      const { pack } = await readRunnable(stack, options.name);
      await readCheckedRows(pack, options);
      const { secrets, secretsNeeded } = secretsFor(pack, given, caller);
      if (secretsNeeded.length > 0) return { secretsNeeded };
      await lanesFor(stack, caller, options, pack);

      const id = `schedule-${hashOf(Buffer.from(JSON.stringify([homeQueue, pack.name, options.file]))).slice(0, 8)}`;
      await setTimes(stack, 'startScheduledBatch', { id, cron, timeZone });
      const variables = sessionVariables(caller.environment);
      const schedule: BatchSchedule = {
        format: 'reprise.batch-schedule',
        version: 1,
        id,
        cron,
        options,
        homeQueue,
        variables,
      };
      await updateNamed(store, BatchSchedule, scheduleName(id), () => schedule);
      work.provisions.set(id, { secrets, environment: caller.environment });
      return listed(schedule);
    },

    async listSchedules() {
      const ids = await namesIn(store, scheduleFolder);
      const schedules = await Promise.all(ids.map((id) => getNamed(store, BatchSchedule, scheduleName(id))));
      const batches = await Promise.all(schedules.filter((schedule) => schedule !== undefined).map(listed));
      return [...batches, ...(await listNightlies(stack))];
    },

    async removeSchedule({ id }) {
      if (await removeNightly(stack, id)) return {};
      if (!(await store.resolve(scheduleName(id))))
        throw new UsageError(`There is no schedule "${id}". See "reprise schedules".`);
      await removeTimes(stack, id);
      await removeName(store, scheduleName(id));
      work.provisions.delete(id);
      return {};
    },
  };
}
