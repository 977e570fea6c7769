import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { messageOf } from '../../artifacts-schema/errors.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Grants } from '../../artifacts-schema/optimize/settings.ts';
import { type Confined, confine } from '../../targets/client/confine.ts';

export type Program = Partial<Grants> & { command: string[]; directory: string; seconds: number };

/** `fault` is absent if it exited with 0. `output` is the end of what it printed. */
export type Ended = { fault?: string; output: string };

const keptOutput = 4000;

export const filledIn = (command: string[], values: Record<string, string>): string[] =>
  command.map((word) => new Map(Object.entries(values)).get(/^\{(\w+)\}$/.exec(word)?.[1] ?? '') ?? word);

async function wrapped(program: Program, caller: Caller, acceptsUnconfined: boolean): Promise<Confined> {
  const { command, directory, network, read: readable, write: writable } = program;
  const given = Object.entries({ ...caller.environment, ...caller.secrets });
  const env = Object.fromEntries(given.filter(([name]) => program.env?.includes(name)));
  return confine(command, {
    readable,
    writable,
    directory,
    network,
    env: { HOME: '/tmp', LANG: 'C.UTF-8', ...env },
  }).catch((error: unknown) => {
    if (!acceptsUnconfined) throw error;
    return {
      program: command[0] ?? '',
      args: command.slice(1),
      env: { PATH: caller.environment.PATH ?? '', ...env },
    };
  });
}

/** Runs a program that sees only what it is granted. `signal` kills it, and throws. */
export async function runConfined(
  program: Program,
  { caller, acceptsUnconfined, signal }: { caller: Caller; acceptsUnconfined: boolean; signal: AbortSignal },
): Promise<Ended> {
  const { program: file, args, env } = await wrapped(program, caller, acceptsUnconfined);
  signal.throwIfAborted();
  const detached = process.platform !== 'win32';
  const child = spawn(file, args, {
    env,
    cwd: program.directory,
    detached,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let [output, fault]: [string, string?] = [''];
  for (const stream of [child.stdout, child.stderr])
    stream.setEncoding('utf8').on('data', (text: string) => (output = (output + text).slice(-keptOutput)));
  function kill(): void {
    fault = `did not end within ${program.seconds} s`;
    if (child.pid && child.exitCode === null) process.kill(detached ? -child.pid : child.pid, 'SIGKILL');
  }
  const timer = setTimeout(kill, program.seconds * 1000);
  signal.addEventListener('abort', kill);
  await once(child, 'close').catch(
    (error: unknown) => (fault = `could not be started (${messageOf(error)})`),
  );
  clearTimeout(timer);
  signal.removeEventListener('abort', kill);
  signal.throwIfAborted();
  if (child.exitCode !== 0) fault ??= `exited with ${child.exitCode ?? child.signalCode}`;
  // Its output goes to a model and into the store.
  for (const secret of Object.values(caller.secrets))
    if (secret.length >= 8) output = output.replaceAll(secret, '***');
  return { fault, output: output.trim() };
}
