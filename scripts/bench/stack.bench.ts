import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { FolderStore } from '../../activities/store/folder-store.ts';
import type { StackStatus } from '../../artifacts-schema/operations/stack.ts';
import { poll } from '../../workers/stack/processes.ts';
import { Stage } from '../stage/stage.ts';
import { type Figure, timed } from './figure.ts';

/** Kills a process, and waits until a command is answered by its successor. It includes the time of two commands. */
async function replace(stage: Stage, pidIn: (status: StackStatus) => number | undefined): Promise<void> {
  const pid = pidIn(await stage.json('status'));
  if (!pid) throw new Error('The embedded stack is not up.');
  process.kill(pid, 'SIGKILL');
  const back = await poll(30_000, async () => {
    const status = await stage.json<StackStatus>('up');
    return status.openWorkflows !== undefined && pidIn(status) !== pid;
  });
  if (!back) throw new Error(`Process ${pid} was not replaced.`);
}

export default async function measureStack(): Promise<Figure[]> {
  const home = mkdtempSync(join(tmpdir(), 'reprise-bench-'));
  const stage = new Stage('bench', { ...process.env, REPRISE_HOME: home });
  const store = new FolderStore(join(home, 'store'));
  try {
    return [
      await timed('store a 50 KB blob durably', 200, () => store.put(randomBytes(50_000))),
      await timed('reprise up, in a new home', 1, () => stage.json('up')),
      await timed(
        'answer again after the worker is killed',
        5,
        () => replace(stage, ({ workerPid }) => workerPid),
        3000,
      ),
      await timed(
        'answer again after Temporal is killed',
        5,
        () => replace(stage, ({ temporal }) => temporal.pid),
        3000,
      ),
    ];
  } finally {
    await stage.json('down');
    rmSync(home, { recursive: true });
  }
}
