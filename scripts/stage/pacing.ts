import type { ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';

/** For a `record --paced` command: gives a function that waits until it has caught up, or has ended. */
export function pacing({ stdin, stderr }: ChildProcess): () => Promise<void> {
  if (!stdin || !stderr) throw new Error('A paced recording needs pipes for its input and its progress.');
  const waiting: (() => void)[] = [];
  let isOver = false;
  stdin.on('error', () => {});
  createInterface(stderr)
    .on('line', (line) => line === 'Ready' && waiting.shift()?.())
    .on('close', () => {
      isOver = true;
      for (const resolve of waiting.splice(0)) resolve();
    });
  return () =>
    new Promise((resolve) => {
      if (isOver) return resolve();
      waiting.push(resolve);
      stdin.write('\n');
    });
}
