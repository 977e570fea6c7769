import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { Client } from '@temporalio/client';
import { openRunIds } from '../../activities/run/run-log.ts';
import { hashOf } from '../../activities/store/blobs.ts';
import type { Store } from '../../activities/store/store.ts';
import { workflowUrl } from '../../artifacts-schema/workflow-id.ts';
import { Desktops, type OpenDesktop } from '../desktops/registry.ts';
import type { Home } from '../home.ts';
import { openStore } from '../open-store.ts';
import type { Settings } from '../settings.ts';
import { createWork, type Work } from '../work.ts';
import { connectToTemporal, type Temporal } from './temporal.ts';

/** What services and activities are built from. There is one in each worker process. */
export type Stack = {
  settings: Settings;
  home: Home;
  store: Store;
  server: Temporal;
  temporal: Client;
  controlQueue: string;
  /** Served by this worker alone. */
  homeQueue: string;
  desktops: Desktops;
  work: Work;
  /** Nothing for a cluster whose Web UI was not named. */
  webUrlOf: (workflowId: string) => string | undefined;
};

/** Part of every task queue's name, so that homes which share a namespace take only their own store's work. */
async function identityOf(store: Store): Promise<string> {
  const name = 'store/identity';
  const known = await store.resolve(name);
  if (known) return known.slice(0, 8);
  await store.swap(name, undefined, await store.put(Buffer.from(randomUUID())));
  return identityOf(store);
}

export async function openStack(
  settings: Settings,
  poll: (stack: Stack, desktop: OpenDesktop) => void,
): Promise<Stack> {
  const store = await openStore(settings);
  const controlQueue = `reprise-${await identityOf(store)}`;
  const server = await connectToTemporal(settings);
  const { connection, namespace, webUrl } = server;
  const stack: Stack = {
    settings,
    home: settings.home,
    store,
    server,
    temporal: new Client({ connection, namespace }),
    controlQueue,
    homeQueue: `${controlQueue}-home-${hashOf(Buffer.from(`${hostname()}:${settings.home.root}`)).slice(0, 8)}`,
    desktops: new Desktops(settings.home, controlQueue, (desktop) => poll(stack, desktop)),
    work: createWork(settings.home, store),
    webUrlOf: (workflowId) => workflowUrl(webUrl, namespace, workflowId),
  };
  return stack;
}

/** Nothing when Temporal does not answer. */
export function countOpenWorkflows({ temporal, controlQueue }: Stack): Promise<number | undefined> {
  const count = () =>
    temporal.workflow.count(`ExecutionStatus = 'Running' AND TaskQueue = '${controlQueue}'`);
  return temporal.withDeadline(Date.now() + 3000, count).then(
    (counted) => counted.count,
    () => undefined,
  );
}

/** Whether no work is open, and no schedule can start any. */
export async function isIdleForGood(stack: Stack): Promise<boolean> {
  if ((await openRunIds(stack.store)).length > 0 || (await countOpenWorkflows(stack)) !== 0) return false;
  return (await Array.fromAsync(stack.temporal.schedule.list())).length === 0;
}
