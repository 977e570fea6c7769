import { spawn } from 'node:child_process';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import type { Streams } from '../wire/calls.ts';

/** A running agent, however it was started. */
export type Launched = {
  streams: Streams;
  /** Names the far end in messages. */
  peer: string;
  /** Closes the agent's input, and resolves when it has gone. */
  end: () => Promise<void>;
  /** Says why an agent ended before it answered. */
  failure: () => Error;
};

const graceMs = 5000;
const complaintLength = 2000;

/** For a Node that lives long. By default V8 takes tens of megabytes as a nursery, and lets a heap grow fourfold between collections. */
export const thriftyHeap = ['--max-semi-space-size=2', '--heap-growing-percent=30'];

const fromSource = import.meta.filename.endsWith('.ts');
/** Bundles lie side by side in `dist`. */
export const packageRoot = join(import.meta.dirname, fromSource ? '../..' : '..');
export const agentBundle = join(packageRoot, 'dist', 'agent.mjs');

/** Keeps the end of what a process says on its standard error. */
export function tailOf(stream: Readable): () => string {
  let tail = '';
  stream.setEncoding('utf8').on('data', (text: string) => (tail = (tail + text).slice(-complaintLength)));
  return () => tail.trim();
}

export function launchProcess(command: string, args: string[], env: NodeJS.ProcessEnv): Launched {
  const child = spawn(command, args, { env, windowsHide: true });
  const complaint = tailOf(child.stderr);
  let spawnError: Error | undefined;
  const exited = new Promise<void>((resolve) => {
    child.on('exit', () => resolve());
    child.on('error', (error) => {
      spawnError = error;
      resolve();
    });
  });
  return {
    streams: { input: child.stdout, output: child.stdin },
    peer: 'the target agent',
    async end() {
      child.stdin.end();
      const overdue = setTimeout(() => child.kill('SIGKILL'), graceMs);
      await exited;
      clearTimeout(overdue);
    },
    failure: () => new Error(`The target agent did not start: ${spawnError?.message ?? complaint()}`),
  };
}

export const launchLocal = (env: NodeJS.ProcessEnv): Launched =>
  launchProcess(
    process.execPath,
    [...thriftyHeap, fromSource ? join(packageRoot, 'targets/agent/main.ts') : agentBundle],
    env,
  );
