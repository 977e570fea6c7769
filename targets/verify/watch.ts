import { accessSync, constants, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { isScratch, tidyPath } from '../../artifacts-schema/comparison/files.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { FileChange, WatchedChange } from '../../artifacts-schema/watch.ts';
import { concealChange, concealing } from './conceal.ts';
import { maxContentBytes } from './contents.ts';
import { isDatabase } from './database.ts';
import {
  assertAbsolute,
  type Listed,
  listFiles,
  type Listing,
  newestFirst,
  stampOf,
  statOf,
} from './listing.ts';
import { type DatabaseSnapshot, rowChanges, snapshotDatabase } from './watch-database.ts';
import { contentChange } from './watch-file.ts';

/** The newest files are kept in memory up to this size, to see what the demonstration adds to them. */
const maxKeptBytes = 256 * 2 ** 20;
const maxChangedFiles = 200;

type Snapshot = {
  root: string;
  listing: Listing;
  contents: Map<string, Uint8Array>;
  databases: Map<string, DatabaseSnapshot>;
};

const listWatched = (root: string): Listing =>
  new Map([...listFiles(root)].filter(([path]) => path === root || !isScratch(path)));

/** A file in a folder that is locked or closed to us is known by its name alone. */
function ifReadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const bytesOf = (path: string, { size }: Listed) =>
  size > maxContentBytes ? undefined : ifReadable(() => readFileSync(path));

function assertWatchable(root: string): void {
  assertAbsolute(root);
  const stats = statOf(root);
  if (!stats && !statOf(dirname(root))?.isDirectory()) throw new Error(`there is no folder ${dirname(root)}`);
  if (stats && !stats.isFile() && !stats.isDirectory()) throw new Error('it is not a file or a folder');
  if (stats) accessSync(root, constants.R_OK);
}

async function snapshotOf(root: string): Promise<Snapshot> {
  assertWatchable(root);
  const snapshot: Snapshot = { root, listing: listWatched(root), contents: new Map(), databases: new Map() };
  let room = maxKeptBytes;
  for (const [path, listed] of newestFirst(snapshot.listing)) {
    if (ifReadable(() => isDatabase(path))) {
      snapshot.databases.set(path, await snapshotDatabase(path));
      continue;
    }
    const bytes = listed.size <= room ? bytesOf(path, listed) : undefined;
    if (bytes) snapshot.contents.set(path, bytes);
    room -= bytes?.length ?? 0;
  }
  return snapshot;
}

function fileChange({ root, listing, contents }: Snapshot, path: string, now?: Listed): FileChange {
  const name = path.slice(root.length + 1);
  if (!now) return { name, change: 'deleted' };
  const before = listing.has(path) ? contents.get(path) : new Uint8Array();
  const after = bytesOf(path, now);
  const change = listing.has(path) ? 'changed' : 'new';
  return { name, change, ...(before && after && contentChange(path, before, after)) };
}

async function databaseChange(path: string, before?: DatabaseSnapshot): Promise<WatchedChange> {
  return rowChanges(path, before).then(
    (rows) => ({ kind: 'sqlite', path, rows }),
    (error: unknown) => unusable(path, error),
  );
}

const unusable = (path: string, error: unknown): WatchedChange => ({
  kind: 'unusable',
  path,
  reason: messageOf(error),
});

async function changesSince(snapshot: Snapshot): Promise<WatchedChange[]> {
  const { root, listing: before } = snapshot;
  const after = listWatched(root);
  const stampIn = (listing: Listing, path: string) =>
    listing.has(path) && stampOf(listing.get(path) as Listed);
  const touched = [...new Set([...before.keys(), ...after.keys()])]
    .filter((path) => stampIn(before, path) !== stampIn(after, path))
    .toSorted();
  if (touched.length > maxChangedFiles)
    throw new Error(`more than the limit of ${maxChangedFiles} files changed`);

  const written = touched.filter((path) => ifReadable(() => isDatabase(path)));
  const databases = [...new Set([...snapshot.databases.keys(), ...written])].filter((path) =>
    after.has(path),
  );
  const rows = await Promise.all(databases.map((path) => databaseChange(path, snapshot.databases.get(path))));
  if (databases.includes(root)) return rows;
  const files = touched
    .filter((path) => !databases.includes(path))
    .map((path) => fileChange(snapshot, path, after.get(path)));
  return [
    { kind: 'file', path: root, files, databases: databases.map((path) => path.slice(root.length + 1)) },
    ...rows,
  ];
}

/** Notes what is at each absolute path now. `changes` says what differs by then, with the secrets taken out. */
export async function startWatching(
  paths: string[],
): Promise<{ changes(secrets: string[]): Promise<WatchedChange[]> }> {
  const distinct = [...new Set(paths.map(tidyPath))];
  const snapshots: Snapshot[] = [];
  for (const root of distinct) {
    const snapshot = await snapshotOf(root).catch((error: unknown) => {
      const remedy = 'Name the file, folder or SQLite database that the task writes to.';
      throw new UsageError(`Cannot watch ${root}: ${messageOf(error)}. ${remedy}`);
    });
    if (!distinct.some((other) => root.startsWith(`${other}/`)) || isScratch(root)) snapshots.push(snapshot);
  }
  return {
    async changes(secrets) {
      const conceal = concealing(secrets);
      const changes = await Promise.all(
        snapshots.map((snapshot) =>
          changesSince(snapshot).catch((error: unknown) => [unusable(snapshot.root, error)]),
        ),
      );
      return changes.flat().map((change) => concealChange(change, conceal));
    },
  };
}
