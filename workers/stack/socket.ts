import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmod, mkdtemp, rm, rmdir, stat } from 'node:fs/promises';
import { connect, createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { readIfPresent, writePrivateFile } from '../../activities/store/private-files.ts';
import type { Home } from '../home.ts';
import { holderOf } from './locks.ts';

// macOS allows 104 bytes and Linux 108. Node cuts a longer path short without saying so.
const longestPathBytes = 100;
const onWindows = process.platform === 'win32';

const addressFile = (home: Home) => join(home.stack, 'address');
const readAddress = async (home: Home) => (await readIfPresent(addressFile(home)))?.toString();

async function newAddress(home: Home): Promise<string> {
  if (onWindows) return `\\\\.\\pipe\\reprise-${randomUUID()}`;
  const inHome = join(home.stack, 'socket');
  return Buffer.byteLength(inHome) <= longestPathBytes
    ? inHome
    : join(await mkdtemp('/tmp/reprise-socket-'), 'socket');
}

/** A folder in /tmp can be gone after a restart, and another user could then make one with its name. */
async function isOurs(address: string): Promise<boolean> {
  return onWindows || (await stat(address).catch(() => undefined))?.uid === process.getuid?.();
}

/** Call it only when no other worker can be listening. */
export async function removeSocket(home: Home): Promise<void> {
  const address = await readAddress(home);
  await rm(addressFile(home), { force: true });
  if (onWindows) return;
  await rm(join(home.stack, 'socket'), { force: true });
  if (!address?.startsWith('/tmp/reprise-socket-') || !(await isOurs(address))) return;
  await rm(address);
  await rmdir(dirname(address));
}

export async function listen(home: Home, onConnection: (socket: Socket) => void): Promise<void> {
  await removeSocket(home);
  const address = await newAddress(home);
  await once(createServer(onConnection).listen(address), 'listening');
  if (!onWindows) await chmod(address, 0o600);
  await writePrivateFile(addressFile(home), address);
}

/** Nothing when no worker is listening. */
export async function dial(home: Home): Promise<Socket | undefined> {
  const address = await readAddress(home);
  // The file of a home that was copied while in use names the socket of the original.
  if (!address || !holderOf(home, 'worker') || !(await isOurs(address))) return undefined;
  const socket = connect(address);
  return once(socket, 'connect').then(
    () => socket,
    () => undefined,
  );
}
