import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { makePrivateFolder } from '../../activities/store/private-files.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { withoutSecrets } from '../environment.ts';
import type { Home } from '../home.ts';
import { pathWithTools } from '../installation.ts';
import {
  namespaceIdAt,
  type Ports,
  readDevServer,
  recordDevServer,
  survivingDevServer,
} from './dev-server-record.ts';
import { endProcess, isRunning, logFile, poll, spawnDetached } from './processes.ts';

export type RunningDevServer = { pid: number; ports: Ports };

const dynamicConfiguration = [
  'frontend.enableServerVersionCheck=false',
  // At their default poll rates an activity takes 100 ms to start, and a timer a second to fire.
  'history.transferProcessorMaxPollRPS=1000',
  'history.timerProcessorMaxPollRPS=1000',
  'history.timerProcessorMaxTimeShift="10ms"',
  'system.enableActivityEagerExecution=true',
  // Its caches are sized for a cluster, and keep finished workflows until they are full.
  'history.hostLevelCacheMaxSize=128',
  'history.eventsCacheMaxSizeBytes=131072',
  'history.eventsHostLevelCacheMaxSizeBytes=131072',
  'history.xdcCacheMaxSizeBytes=65536',
  'matching.numTaskqueueReadPartitions=1',
  'matching.numTaskqueueWritePartitions=1',
];

export const devServerArguments = (database: string, { grpc, http, web }: Ports): string[] => [
  ...['server', 'start-dev', '--disable-config-file', '--disable-config-env', '--ip', '127.0.0.1'],
  ...['--port', `${grpc}`, '--http-port', `${http}`, '--ui-port', `${web}`, '--db-filename', database],
  // A power cut may lose its last moments. That repeats nothing, because the store says what was done.
  ...['--sqlite-pragma', 'journal_mode=wal', '--sqlite-pragma', 'synchronous=normal'],
  ...dynamicConfiguration.flatMap((value) => ['--dynamic-config-value', value]),
];

async function isFree(port: number): Promise<boolean> {
  const server = createServer().listen(port, '127.0.0.1');
  return once(server, 'listening').then(
    () => once(server.close(), 'close').then(() => true),
    () => false,
  );
}

const areFree = async (ports: Ports) =>
  !(await Promise.all(Object.values(ports).map(isFree))).includes(false);

/** Below the range that the system hands out, so that no connection takes one while the server restarts. */
export async function freePorts(): Promise<Ports> {
  const grpc = randomInt(20_000, 32_000);
  const ports = { grpc, http: grpc + 1, web: grpc + 2 };
  return (await areFree(ports)) ? ports : freePorts();
}

async function spawnServer(home: Home, ports: Ports): Promise<number> {
  await makePrivateFolder(home.temporal);
  const inherited = Object.entries(withoutSecrets(process.env)).filter(
    ([name]) => !/^(TEMPORAL_|PATH$)/i.test(name),
  );
  const env = {
    ...Object.fromEntries(inherited),
    PATH: pathWithTools(),
    TEMPORAL_VERSION_CHECK_DISABLED: '1',
    GOGC: '50',
  };
  const args = devServerArguments(join(home.temporal, 'history.db'), ports);
  const usual = process.umask(0o077);
  const child = spawnDetached('temporal', args, env, logFile(home, 'temporal'));
  process.umask(usual);
  if (child.pid) return child.pid;
  await once(child, 'error');
  throw new UsageError('The Temporal CLI is not installed. Run "reprise setup", or set TEMPORAL_ADDRESS.');
}

async function start(home: Home, ports: Ports): Promise<RunningDevServer | undefined> {
  // A process that has just been killed holds its ports until its last thread has gone.
  if (!(await poll(2000, () => areFree(ports)))) return undefined;
  const pid = await spawnServer(home, ports);
  await recordDevServer(home, { pid, ports });
  const namespaceId = await poll(60_000, async () => !isRunning(pid) || (await namespaceIdAt(ports)));
  if (typeof namespaceId !== 'string') return endProcess(pid, 0).then(() => undefined);
  await recordDevServer(home, { pid, ports, namespaceId });
  return { pid, ports };
}

/** Adopts the home's server if it still runs, and otherwise starts it, on its last ports if they are free. */
export async function ensureDevServer(home: Home): Promise<RunningDevServer> {
  const server =
    (await survivingDevServer(home)) ??
    (await start(home, (await readDevServer(home))?.ports ?? (await freePorts()))) ??
    (await start(home, await freePorts()));
  if (!server) throw new Error(`Temporal did not start. See ${logFile(home, 'temporal')}.`);
  return server;
}

/** Restarts it on the same ports, so that connections recover. Rejects when that fails. */
export async function keepRunning(home: Home, server: RunningDevServer, signal: AbortSignal): Promise<never> {
  for (;;) {
    await delay(200, undefined, { signal });
    if (isRunning(server.pid)) continue;
    // Twice, since it also picks ports of its own, and can lose a race for one.
    const restarted = (await start(home, server.ports)) ?? (await start(home, server.ports));
    if (!restarted) throw new Error('Temporal died, and did not start again on its ports.');
    server.pid = restarted.pid;
  }
}
