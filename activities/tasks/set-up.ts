import { rm } from 'node:fs/promises';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Task, TaskReset } from '../../artifacts-schema/task.ts';
import type { Machine } from '../../targets/client/machine.ts';
import { writePrivateFile } from '../store/private-files.ts';
import { hasProgram } from './commands.ts';
import { runChecks } from './evaluate.ts';
import { type TaskSite, type Visit, visitOf } from './site.ts';
import { takeSteps } from './steps.ts';
import { requireSupported } from './support.ts';

export const isForWindows = ({ config, postconfig, checks }: Task): boolean =>
  /\b[A-Z]:\\\\|"cmd","\/c"|powershell/i.test(JSON.stringify([config, postconfig, checks]));

function requireSystem(task: Task, { system }: Machine): void {
  if (system !== 'windows' && isForWindows(task))
    throw new UsageError(
      `${task.id} is a task for Windows, and this machine runs Linux. Use a Windows VM as the target.`,
    );
}

async function requirePrograms({ id, needs }: Task, machine: Machine): Promise<void> {
  for (const [program, packages] of Object.entries(needs)) {
    if (await hasProgram(machine, program)) continue;
    throw new UsageError(
      `${id} needs ${program}, which is not installed. As root, run: apt-get install ${packages}`,
    );
  }
}

/** `postconfig` is left out, since it may save or close the application. */
export async function scoreAtStart(visit: Visit): Promise<number | undefined> {
  const { infeasible, postconfig } = visit.task;
  if (infeasible) return undefined;
  const scored = runChecks(visit).then(({ score }) => score);
  return postconfig.length > 0 ? scored.catch(() => undefined) : scored;
}

/**
 * Clears the machine, takes the task's set-up steps, and checks that its evaluator does not already pass.
 * Throws a `UsageError` for a task that cannot run there, and an `Error` for a reset that failed. Safe to repeat.
 */
export async function setUpTask(task: Task, site: TaskSite): Promise<TaskReset> {
  const [{ machine }, { id, hash }, began] = [site, task, performance.now()];
  requireSupported(task);
  requireSystem(task, machine);
  await machine.clear();
  if (task.variant?.role === 'held-out') await writePrivateFile(site.heldOutMarker, Buffer.from(id));
  else await rm(site.heldOutMarker, { force: true });
  await requirePrograms(task, machine);
  // Published tasks have steps that fail harmlessly in the VM that they were written for.
  const visit = visitOf(task, site, machine.kind === 'sandbox');
  const applicationMs = Math.round(await takeSteps(visit, 'config'));
  const startScore = await scoreAtStart(visit);
  if (startScore === 1)
    throw new Error(`The reset of ${id} failed: its evaluator passes before anything was done.`);
  return {
    format: 'reprise.task-reset',
    version: 1,
    task: id,
    hash,
    machine: machine.kind,
    startScore,
    warnings: visit.warnings,
    durationMs: Math.round(performance.now() - began),
    applicationMs,
  };
}
