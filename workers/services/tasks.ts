import { resolve } from 'node:path';
import { evaluateTask } from '../../activities/tasks/evaluate.ts';
import { requireRecordable, scriptOf } from '../../activities/tasks/family.ts';
import { loadTask, loadTasks } from '../../activities/tasks/load.ts';
import { proveTask } from '../../activities/tasks/prove.ts';
import { setUpTask } from '../../activities/tasks/set-up.ts';
import { requireSupported } from '../../activities/tasks/support.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { taskOperations } from '../../artifacts-schema/operations/tasks.ts';
import type { Task } from '../../artifacts-schema/task.ts';
import type { TaskSite } from '../../activities/tasks/site.ts';
import type { AgentConnection } from '../../targets/client/connect-agent.ts';
import { taskSiteOf } from '../desktops/machines.ts';
import type { Stack } from '../stack/stack.ts';
import { withLease } from './lease.ts';

export function taskService(stack: Stack, caller: Caller): Handlers<typeof taskOperations> {
  /** Under the lease, since a task's steps would close or disturb the applications of a run. */
  async function onTarget<T>(
    task: Task,
    target: string,
    work: (site: TaskSite, agent: AgentConnection) => Promise<T>,
  ): Promise<T> {
    requireSupported(task);
    const site = await taskSiteOf(stack, target, caller);
    const agent = await stack.desktops.agent(target, caller);
    return withLease(agent, () => work(site, agent));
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
    async proveTasks({ file, target }, { emit, signal }) {
      const { tasks } = await loadTasks(resolve(caller.directory, file));
      tasks.forEach(requireSupported);
      const scripted = await Promise.all(tasks.map(async (task) => ({ task, script: await scriptOf(task) })));
      const proofs = [];
      for (const { task, script } of scripted) {
        const proof = await onTarget(task, target, (site, agent) =>
          proveTask(task, script, site, { machine: site.machine, agent, signal }),
        );
        emit(proof);
        proofs.push(proof);
      }
      return proofs;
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
