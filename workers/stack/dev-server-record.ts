import { join } from 'node:path';
import { z } from 'zod';
import { readIfPresent, writePrivateFile } from '../../activities/store/private-files.ts';
import { artifact, parseArtifact } from '../../artifacts-schema/artifact.ts';
import type { Home } from '../home.ts';
import { endProcess, isRunning, poll } from './processes.ts';

const Ports = z.strictObject({ grpc: z.int(), http: z.int(), web: z.int() });
export type Ports = z.infer<typeof Ports>;

const DevServer = artifact('dev-server', {
  /** A copy of a home must not take over the server of the original. */
  root: z.string(),
  ports: Ports,
  /** Absent once it was stopped. The ports are kept, so that links to the Web UI last. */
  pid: z.int().optional(),
  /** Random for each database. It is absent while the server starts. */
  namespaceId: z.string().optional(),
});
export type DevServer = z.infer<typeof DevServer>;

const Description = z.object({ namespaceInfo: z.object({ id: z.string() }) });
const startMs = 10_000;

const fileOf = (home: Home) => join(home.stack, 'temporal.json');

export async function readDevServer(home: Home): Promise<DevServer | undefined> {
  const bytes = await readIfPresent(fileOf(home));
  return bytes && parseArtifact(DevServer, JSON.parse(String(bytes)), fileOf(home));
}

export async function recordDevServer(
  home: Home,
  server: Omit<DevServer, 'format' | 'version' | 'root'>,
): Promise<void> {
  await writePrivateFile(
    fileOf(home),
    JSON.stringify({ format: 'reprise.dev-server', version: 1, root: home.root, ...server }),
  );
}

/** Nothing until a Temporal server answers there. */
export async function namespaceIdAt({ http }: Ports): Promise<string | undefined> {
  const url = `http://127.0.0.1:${http}/api/v1/namespaces/default`;
  const answer = await fetch(url, { signal: AbortSignal.timeout(startMs) })
    .then((response) => response.json())
    .catch(() => undefined);
  return Description.safeParse(answer).data?.namespaceInfo.id;
}

/** The server that an earlier worker left. A process id alone may since have passed to another program. */
export async function survivingDevServer(home: Home): Promise<{ pid: number; ports: Ports } | undefined> {
  const { pid, ports, namespaceId, root } = (await readDevServer(home)) ?? {};
  if (!pid || !ports || root !== home.root || !isRunning(pid)) return undefined;
  const found = await poll(startMs, async () => !isRunning(pid) || (await namespaceIdAt(ports)));
  return typeof found === 'string' && found === (namespaceId ?? found) ? { pid, ports } : undefined;
}

export async function stopDevServer(home: Home): Promise<boolean> {
  const server = await survivingDevServer(home);
  if (!server) return false;
  await endProcess(server.pid, 1000);
  await recordDevServer(home, { ports: server.ports });
  return true;
}
