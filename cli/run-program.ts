import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { messageOf, UsageError } from '../artifacts-schema/errors.ts';

export async function startProgram(
  [program = '', ...args]: string[],
  options: SpawnOptions,
): Promise<ChildProcess> {
  try {
    const child = spawn(program, args, options);
    await once(child, 'spawn');
    return child;
  } catch (error) {
    throw new UsageError(
      `"${program}" cannot be started (${messageOf(error)}). Check that it is installed and on PATH.`,
    );
  }
}

/** Waits as a shell would: signals are passed on, and one that ends the program counts as 128 plus its number. */
export async function exitCodeOf(child: ChildProcess): Promise<number> {
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
  const forward = (signal: NodeJS.Signals) => void child.kill(signal);
  for (const signal of signals) process.on(signal, forward);
  await once(child, 'close');
  for (const signal of signals) process.off(signal, forward);
  return child.signalCode ? 128 + constants.signals[child.signalCode] : (child.exitCode ?? 1);
}
