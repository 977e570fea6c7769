import { mkdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Ground, Lab } from '../activities/evaluate/episode/lab.ts';
import { type Evaluation, isUnderWay } from '../activities/evaluate/evaluations.ts';
import { UsageError } from '../artifacts-schema/errors.ts';
import type { Caller } from '../artifacts-schema/operations/stack.ts';
import { sandboxMarker } from '../targets/sandbox/environment.ts';
import { endProcesses, processesWith } from '../targets/sandbox/processes.ts';
import { runningSandbox, startSandbox, stopSandbox } from '../targets/sandbox/sandbox.ts';
import { taskSiteOf } from './desktops/machines.ts';
import { sandboxFolder, sandboxNamedBy } from './desktops/sandboxes.ts';
import { type Variables, withoutSecrets } from './environment.ts';
import type { Stack } from './stack/stack.ts';

const poolPrefix = 'sandbox:eval-';

/** Every evaluation shares these sandboxes, and episodes take turns at each. */
export const poolOf = (size: number): string[] =>
  Array.from({ length: size }, (_, index) => `${poolPrefix}${index + 1}`);

async function openGround({ home, desktops }: Stack, target: string, caller: Caller): Promise<Ground> {
  const name = sandboxNamedBy(target);
  const folder = name === undefined ? undefined : sandboxFolder(home, name);
  // Opening a sandbox starts it, which would hide that it was stopped.
  const known = folder === undefined ? undefined : desktops.all().find((open) => open.target === target);
  const { id, taskQueue, agent, launchEnvironment } = known ?? (await desktops.open(target, caller));
  const work = join(home.root, 'work', name ?? id);
  await mkdir(work, { recursive: true, mode: 0o700 });
  return {
    ...{ desktop: id, taskQueue, work, agent },
    environment: async () => (await launchEnvironment(caller.environment)) ?? caller.environment,
    sandbox: async () => (folder ? (await runningSandbox(folder))?.env[sandboxMarker] : undefined),
    async renew(screen) {
      if (!folder) throw new UsageError(`${target} is not a sandbox.`);
      await desktops.disconnect(target);
      await stopSandbox(folder);
      for (const path of [work, join(folder, 'config'), join(folder, 'data')])
        await rm(path, { recursive: true, force: true });
      await mkdir(work, { mode: 0o700 });
      await startSandbox(folder, screen);
    },
    site: (variables) => taskSiteOf({ home, desktops }, target, caller, variables),
  };
}

async function vacate({ home, desktops, work }: Stack, { id, plan }: Evaluation): Promise<void> {
  const others = (await work.evaluations.states()).filter((other) => other.id !== id);
  if (others.some(({ state }) => isUnderWay(state))) return;
  for (const target of plan.targets.filter((name) => name.startsWith(poolPrefix))) {
    await desktops.disconnect(target);
    await stopSandbox(sandboxFolder(home, sandboxNamedBy(target) ?? ''));
  }
}

/** The command that last asked for an evaluation or a schedule. After a restart, one with no secrets. */
export const callerFor = ({ work, home }: Stack, id: string, variables: Variables): Caller =>
  work.evaluations.callers.get(id) ?? {
    environment: { ...withoutSecrets(process.env), ...variables },
    directory: home.root,
    secrets: {},
  };

export const createLab = (stack: Stack): Lab => ({
  ...stack.work,
  callerOf: ({ id, state }) => callerFor(stack, id, state.variables),
  ground: (target, caller) => openGround(stack, target, caller),
  endPrograms: (variable) => endProcesses(process.platform === 'linux' ? processesWith(variable) : []),
  vacate: (evaluation) => vacate(stack, evaluation),
});
