import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { thriftyHeap } from '../targets/client/launch.ts';
import { thriftyAllocator } from './environment.ts';
import { openHome } from './home.ts';
import { nodeArguments } from './installation.ts';
import { claimRole } from './stack/locks.ts';

// Starts the worker again whenever it dies, so that runs in flight go on with nobody there.

const retryMs = 1000;
let worker: ChildProcess | undefined;
let stopping = false;

async function supervise(): Promise<number> {
  let everReady = false;
  for (;;) {
    let ready = false;
    worker = spawn(process.execPath, [...thriftyHeap, ...nodeArguments('worker.mjs')], {
      env: { ...thriftyAllocator, ...process.env },
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
      windowsHide: true,
    });
    worker.once('message', () => (everReady = ready = true));
    const [code, signal] = (await once(worker, 'exit')) as [number | null, string | null];
    if (stopping || code === 0) return 0;
    // The command that is waiting reports a worker that never could start.
    if (!everReady && !signal) return 1;
    console.error(`${new Date().toISOString()} The worker ended with ${signal ?? code}. Starting another.`);
    if (!ready) await delay(retryMs);
    if (stopping) return 0;
  }
}

process.on('SIGTERM', () => {
  stopping = true;
  worker?.kill();
});
const home = openHome();
process.chdir(home.root);
process.exit(claimRole(home, 'supervisor') ? await supervise() : 0);
