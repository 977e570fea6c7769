import { resolve } from 'node:path';
import { evaluateTask } from '../../activities/tasks/evaluate.ts';
import { requireRecordable, scriptOf } from '../../activities/tasks/family.ts';
import { loadTask } from '../../activities/tasks/load.ts';
import { setUpTask } from '../../activities/tasks/set-up.ts';
import { requireSupported } from '../../activities/tasks/support.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { taskOperations } from '../../artifacts-schema/operations/tasks.ts';
import type { Task } from '../../artifacts-schema/task.ts';
import type { TaskSite } from '../../activities/tasks/site.ts';
import { taskSiteOf } from '../desktops/machines.ts';
import type { Stack } from '../stack/stack.ts';
import { withLease } from './lease.ts';

export function taskService(stack: Stack, caller: Caller): Handlers<typeof taskOperations> {
  /** Under the lease, since a task's steps would close or disturb the applications of a run. */
  async function onTarget<T>(task: Task, target: string, work: (site: TaskSite) => Promise<T>): Promise<T> {
    requireSupported(task);
    const site = await taskSiteOf(stack, target, caller);
    return withLease(await stack.desktops.agent(target, caller), () => work(site));
  }
  return {
    async setUpTask({ file, target, toRecord }) {
      const task = await loadTask(resolve(caller.directory, file));
      if (toRecord) requireRecordable(task);
      if (toRecord === 'scripted') await scriptOf(task);
      const { id, instruction, parameters, variant } = task;
      return {
        id,
        instruction,
        parameters,
        variant,
        reset: await onTarget(task, target, (site) => setUpTask(task, site)),
      };
    },
    async evaluateTask({ file, target, gaveUp }) {
      const task = await loadTask(resolve(caller.directory, file));
      return {
        id: task.id,
        ...(await onTarget(task, target, (site) => evaluateTask(task, site, { gaveUp }))),
      };
    },
  };
}
