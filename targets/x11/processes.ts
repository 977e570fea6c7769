import { existsSync } from 'node:fs';
import { readFile, readlink } from 'node:fs/promises';
import type { LaunchCommand } from '../../artifacts-schema/screen.ts';
import { unlessLost, type Connection } from './connection.ts';

const localProcessId = 2;

/** Asks the server, since not every toolkit puts its process id on its windows. */
export async function processOf(x: Connection, window: number): Promise<number | undefined> {
  const res = await x.extension('res');
  const ids = await x
    .call<{ value: number[] }[]>((done) =>
      res.QueryClientIds([{ client: window, mask: localProcessId }], done),
    )
    .catch(unlessLost);
  return ids?.[0]?.value[0] || undefined;
}

const readProc = (pid: number, name: string) => readFile(`/proc/${pid}/${name}`, 'utf8').catch(() => '');

export const processNameOf = async (pid: number): Promise<string> => (await readProc(pid, 'comm')).trim();

export async function launchCommandOf(pid: number): Promise<LaunchCommand | undefined> {
  const line = (await readProc(pid, 'cmdline')).replace(/\0+$/, '');
  if (!line) return undefined;
  // Chromium and its kin rewrite their arguments as one string.
  const command = line.includes('\0') || existsSync(line) ? line.split('\0') : line.split(/ (?=-)/);
  return { command, directory: await readlink(`/proc/${pid}/cwd`).catch(() => undefined) };
}
