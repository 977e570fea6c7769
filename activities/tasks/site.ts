import { readFile, realpath } from 'node:fs/promises';
import { dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { messageOf } from '../../artifacts-schema/errors.ts';
import type { Task } from '../../artifacts-schema/task.ts';
import type { Machine } from '../../targets/client/machine.ts';
import { hashOf } from '../store/blobs.ts';
import { readIfPresent, writePrivateFile } from '../store/private-files.ts';

export type TaskSite = {
  machine: Machine;
  /** The folder on this machine in which downloads are kept. */
  cache: string;
  /** A file on this machine that is there while a held-out task is set up. */
  heldOutMarker: string;
};

/** What steps and getters work with while one task is set up or evaluated. */
export type Visit = TaskSite & {
  task: Task;
  /** Outputs that `execute` steps saved by name. */
  saved: Map<string, string>;
  /** Whether a command that fails, or a window that never shows, is an error. */
  strict: boolean;
  warnings: string[];
};

export const visitOf = (task: Task, site: TaskSite, strict = false): Visit => ({
  ...site,
  task,
  saved: new Map(),
  strict,
  warnings: [],
});

const downloadTimeoutMs = 300_000;
const maxDownloadBytes = 2 ** 30;

export const isWebAddress = (source: string): boolean => /^https?:\/\//i.test(source);

async function download(url: string): Promise<Buffer> {
  const response = await fetch(url, { signal: AbortSignal.timeout(downloadTimeoutMs) });
  if (!response.ok) throw new Error(`it answered ${response.status}`);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    if ((size += chunk.length) > maxDownloadBytes) throw new Error('it is larger than the limit of 1 GiB');
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function cachedDownload(url: string, cache: string): Promise<Buffer> {
  const path = join(cache, hashOf(Buffer.from(url)));
  const kept = await readIfPresent(path);
  if (kept) return kept;
  const bytes = await download(url);
  await writePrivateFile(path, bytes);
  return bytes;
}

async function fileBeside({ file }: Task, source: string): Promise<Buffer> {
  const folder = await realpath(dirname(file));
  const path = await realpath(resolve(folder, source));
  const way = relative(folder, path);
  if (way.split(sep)[0] === '..' || isAbsolute(way)) throw new Error("it is outside the task's folder");
  return readFile(path);
}

/** A file that a task names by its web address, or by its path in the task's own folder. */
export function fetchSource({ task, cache }: Visit, source: string): Promise<Buffer> {
  return (isWebAddress(source) ? cachedDownload(source, cache) : fileBeside(task, source)).catch(
    (error: unknown) => {
      throw new Error(`Could not fetch ${source}: ${messageOf(error)}.`);
    },
  );
}
