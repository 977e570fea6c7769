import type { StackStatus } from '../../artifacts-schema/operations/stack.ts';
import { openHome } from '../home.ts';
import { stopDevServer } from '../stack/dev-server-record.ts';
import { holderOf } from '../stack/locks.ts';
import { takenDown } from '../stack/notes.ts';
import { endProcess } from '../stack/processes.ts';
import { removeSocket } from '../stack/socket.ts';
import { runningSandboxes, stopAllSandboxes } from './sandbox.ts';
import { joinStack } from './session.ts';

export type Status = { home: string; sandboxes: string[] } & (
  { running: false } | ({ running: true; supervisorPid?: number } & StackStatus)
);

/** Starts nothing. */
export async function stackStatus(): Promise<Status> {
  const home = openHome();
  const place = { home: home.root, sandboxes: await runningSandboxes() };
  const session = await joinStack(home);
  if (!session) return { running: false, ...place };
  const status = await session.call('status', {}).finally(session.close);
  return { running: true, ...place, supervisorPid: holderOf(home, 'supervisor'), ...status };
}

/** Works by process id, so that it also ends a stack that is stuck or half dead. Says whether anything ran. */
export async function stopStack(): Promise<boolean> {
  const home = openHome();
  // A full disk must not keep the stack up.
  await takenDown.leave(home).catch(() => {});
  let ran = false;
  for (const role of ['supervisor', 'worker'] as const) {
    const pid = holderOf(home, role);
    if (pid) await endProcess(pid, 8000);
    ran ||= pid !== undefined;
  }
  if (ran) await removeSocket(home);
  const others = await Promise.all([stopDevServer(home), stopAllSandboxes()]);
  return ran || others.includes(true);
}
