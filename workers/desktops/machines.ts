import { join } from 'node:path';
import type { TaskSite } from '../../activities/tasks/site.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import { requireConfinement } from '../../targets/client/confine.ts';
import type { Machine } from '../../targets/client/machine.ts';
import { parseArena } from '../../targets/client/target.ts';
import { SandboxMachine } from '../../targets/sandbox/machine.ts';
import { startSandbox } from '../../targets/sandbox/sandbox.ts';
import type { Variables } from '../environment.ts';
import type { Stack } from '../stack/stack.ts';
import { arenaMachineOf } from './arenas.ts';
import { heldOutMarker } from './held-out.ts';
import { sandboxFolder, sandboxNamedBy } from './sandboxes.ts';

type Host = Pick<Stack, 'home' | 'desktops'>;

async function machineOf(
  { home, desktops }: Host,
  target: string,
  caller: Caller,
  appearance?: Variables,
): Promise<Machine> {
  const arena = parseArena(target);
  if (arena) return arenaMachineOf(desktops, arena, target, caller);
  const sandbox = sandboxNamedBy(target);
  if (sandbox === undefined) {
    throw new UsageError(
      `A task's commands run only in a VM or a confined sandbox, and ${target} is neither. Use --target sandbox or arena://HOST.`,
    );
  }
  await requireConfinement();
  const agent = () => desktops.agent(target, caller);
  // The agent goes first, so that a sandbox is started in the one usual way.
  await agent();
  const folder = sandboxFolder(home, sandbox);
  return new SandboxMachine(folder, {
    env: (await startSandbox(folder)).env,
    appearance,
    windows: async () => (await agent()).call('windows', {}),
    monitors: async () => (await agent()).call('monitors', {}),
  });
}

/** Throws a `UsageError` for a target on which a task's commands may not run. Holds no state, so ask for it anew. */
export async function taskSiteOf(
  host: Host,
  target: string,
  caller: Caller,
  appearance?: Variables,
): Promise<TaskSite> {
  return {
    machine: await machineOf(host, target, caller, appearance),
    cache: join(host.home.root, 'task-files'),
    heldOutMarker: heldOutMarker(host.home, target),
  };
}
