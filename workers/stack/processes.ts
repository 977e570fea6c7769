import { type ChildProcess, spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync, renameSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { errorCodeOf } from '../../activities/store/private-files.ts';
import { identify } from '../../targets/sandbox/processes.ts';
import type { Home } from '../home.ts';

const longestLogBytes = 5 * 2 ** 20;

export const logFile = (home: Home, name: string): string => join(home.logs, `${name}.log`);

/** Starts a process that outlives this one and its terminal. */
export function spawnDetached(
  command: string,
  args: string[],
  env: NodeJS.ProcessEnv,
  log: string,
): ChildProcess {
  mkdirSync(join(log, '..'), { recursive: true, mode: 0o700 });
  if ((statSync(log, { throwIfNoEntry: false })?.size ?? 0) > longestLogBytes) renameSync(log, `${log}.old`);
  const output = openSync(log, 'a', 0o600);
  const child = spawn(command, args, {
    env,
    detached: true,
    windowsHide: true,
    stdio: ['ignore', output, output],
  });
  closeSync(output);
  child.unref();
  return child;
}

function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    if (errorCodeOf(error) === 'ESRCH' || errorCodeOf(error) === 'EPERM') return false;
    throw error;
  }
}

/** In a container nothing may reap an orphan, and a signal still reaches what is left of it. */
export const isRunning = (pid: number): boolean =>
  process.platform === 'linux' ? identify(pid) !== undefined : signal(pid, 0);

/** The first answer that is not falsy, or nothing once `timeoutMs` has passed. */
export async function poll<T>(timeoutMs: number, look: () => T | Promise<T>): Promise<T | undefined> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await delay(15)) {
    const answer = await look();
    if (answer) return answer;
  }
  return undefined;
}

export async function endProcess(pid: number, graceMs: number): Promise<void> {
  signal(pid, 'SIGTERM');
  if (await poll(graceMs, () => !isRunning(pid))) return;
  signal(pid, 'SIGKILL');
  await poll(10_000, () => !isRunning(pid));
}
