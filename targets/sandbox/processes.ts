import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';

/** The kernel reuses process ids, so one is always kept with the boot and the moment at which it started. */
export type ProcessId = { pid: number; started: string };

const politeExitMs = 3000;

function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'latin1');
  } catch {
    return '';
  }
}

function statusOf(pid: number) {
  const stat = readProc(`${pid}/stat`);
  const [state, parent, ...rest] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return stat && state !== 'Z' ? { parent: Number(parent), startTicks: rest[17] } : undefined;
}

export function identify(pid: number): ProcessId | undefined {
  const status = statusOf(pid);
  return status && { pid, started: `${readProc('sys/kernel/random/boot_id').trim()}/${status.startTicks}` };
}

export const isAlive = ({ pid, started }: ProcessId): boolean => identify(pid)?.started === started;

const lineageOf = (pid: number): number[] => (pid > 0 ? [pid, ...lineageOf(statusOf(pid)?.parent ?? 0)] : []);

/** The processes that inherited `NAME=value`, other than this one and those that started it. */
export function processesWith(variable: string): ProcessId[] {
  const spared = lineageOf(process.pid);
  return readdirSync('/proc')
    .map(Number)
    .filter((pid) => pid > 0 && !spared.includes(pid))
    .filter((pid) => readProc(`${pid}/environ`).split('\0').includes(variable))
    .flatMap((pid) => identify(pid) ?? []);
}

async function signalAndWait(processes: ProcessId[], signal: NodeJS.Signals): Promise<void> {
  for (const { pid } of processes.filter(isAlive)) {
    try {
      process.kill(pid, signal);
    } catch {
      // It ended just now.
    }
  }
  const deadline = Date.now() + politeExitMs;
  while (processes.some(isAlive) && Date.now() < deadline) await delay(10);
}

export async function endProcesses(processes: ProcessId[]): Promise<void> {
  await signalAndWait(processes, 'SIGTERM');
  await signalAndWait(processes, 'SIGKILL');
}
