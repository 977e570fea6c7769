import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { releaseLeftovers } from '../presence/held-input.ts';
import type { Undo } from '../desktop.ts';
import { openPlace } from './place.ts';

/**
 * Starts the process that releases held keys if this one is killed. It learns of that when its input closes.
 * Where there is a shell, that does the waiting, in a fiftieth of Node's memory.
 */
export function postGuardian(program: string): Undo {
  const guard = [...process.execArgv, program, 'guard'];
  const [command, args] =
    process.platform === 'win32'
      ? [process.execPath, guard]
      : ['/bin/sh', ['-c', 'read -r _; exec "$@"', 'reprise-guardian', process.execPath, ...guard]];
  // Detached, so that it outlives a signal to the agent's whole group.
  const guardian = spawn(command, args, {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  return () => guardian.kill('SIGKILL');
}

export async function guard(): Promise<void> {
  await once(process.stdin.resume(), 'end');
  const { desktop, folder } = await openPlace(process.env);
  // An agent that has claimed the desktop since then has done this itself.
  if (await desktop.claim()) await releaseLeftovers(desktop, folder);
  await desktop.close();
}
