import { DefaultLogger, Runtime } from '@temporalio/worker';
import { messageOf } from '../artifacts-schema/errors.ts';
import { controlActivities, desktopActivities, homeActivities } from './activities.ts';
import { loadDesktopRecords } from './desktops/desktop-records.ts';
import type { OpenDesktop } from './desktops/registry.ts';
import { builtFile } from './installation.ts';
import { readSettings } from './settings.ts';
import { keepRunning } from './stack/dev-server.ts';
import { openFrontDoor } from './stack/front-door.ts';
import { claimRole } from './stack/locks.ts';
import { startFailure, takenDown } from './stack/notes.ts';
import { createWorker, keepPolling } from './stack/polling.ts';
import { removeSocket } from './stack/socket.ts';
import { isIdleForGood, openStack, type Stack } from './stack/stack.ts';

const settings = readSettings();
const { home } = settings;
const leaving = new AbortController();

/** Work in flight is left as after a crash: the next worker takes it up from the journal. */
async function leave(stack: Stack): Promise<void> {
  if (leaving.signal.aborted) return;
  leaving.abort();
  await removeSocket(home);
  await stack.desktops.close();
  process.exit(0);
}

function crash(error: unknown): void {
  if (leaving.signal.aborted) return;
  console.error(new Date().toISOString(), error);
  process.exit(1);
}

function pollDesktop(stack: Stack, desktop: OpenDesktop): void {
  void keepPolling(stack.server, {
    taskQueue: desktop.taskQueue,
    activities: desktopActivities(stack, desktop),
  });
}

async function start(): Promise<void> {
  Runtime.install({ logger: new DefaultLogger('WARN'), shutdownSignals: [] });
  const stack = await openStack(settings, pollDesktop);
  process.on('SIGTERM', () => void leave(stack));
  if (stack.server.embedded) keepRunning(home, stack.server.embedded, leaving.signal).catch(crash);
  stack.desktops.reopen(await loadDesktopRecords(home, () => isIdleForGood(stack)));
  const control = await createWorker(stack.server, {
    taskQueue: stack.controlQueue,
    workflowBundle: { codePath: builtFile('workflows.js') },
    activities: controlActivities(stack),
    // The default grows with the machine's memory, and a long batch would fill it.
    maxCachedWorkflows: 50,
  });
  control.run().catch(crash);
  void keepPolling(stack.server, { taskQueue: stack.homeQueue, activities: homeActivities(stack) });
  await Promise.all([startFailure.clear(home), takenDown.clear(home)]);
  await openFrontDoor(stack, () => void leave(stack));
  if (process.connected) process.send?.('ready');
}

// A log that a full disk refuses must not end the work.
process.stderr.on('error', () => {});
if (!claimRole(home, 'worker')) process.exit(0);
try {
  await start();
} catch (error) {
  await startFailure.leave(home, messageOf(error));
  crash(error);
}
