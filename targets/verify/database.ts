import { copyFileSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { pathToFileURL } from 'node:url';
import { assertAbsolute, headOf, statOf } from './listing.ts';
import { Busy } from './persist.ts';

type Read<T> = (database: DatabaseSync) => T;

const headerBytes = 100;
const [sqliteBusy, sqliteLocked] = [5, 6];

export const isDatabase = (path: string): boolean => headOf(path, 16).toString() === 'SQLite format 3\0';

/** Node 22 warns, as the module loads, that it is experimental. */
function loadSqlite() {
  const emitWarning: unknown = Reflect.get(process, 'emitWarning');
  process.emitWarning = () => {};
  try {
    return process.getBuiltinModule('node:sqlite');
  } finally {
    Reflect.set(process, 'emitWarning', emitWarning);
  }
}

function readFrom<T>(location: string, read: Read<T>): T {
  const database = new (loadSqlite().DatabaseSync)(location, { readOnly: true });
  try {
    database.exec('BEGIN');
    return read(database);
  } finally {
    database.close();
  }
}

/** Reads what is committed, without ever making the application wait. A database that is not there is empty. */
export function readDatabase<T>(given: string, read: Read<T>): T {
  assertAbsolute(given);
  if (!statOf(given)) return readFrom(':memory:', read);
  const path = realpathSync(given);
  if (!statOf(`${path}-wal`)?.size) return whileUnchanged(path, () => readFrom(lockFree(path), read));
  try {
    return readFrom(path, read);
  } catch (error) {
    if (![sqliteBusy, sqliteLocked].includes(((error as { errcode?: number }).errcode ?? 0) & 0xff))
      throw error;
    return whileUnchanged(path, () => readCopy(path, read));
  }
}

/** Without a write-ahead log, a reader's lock would fail the very commit that it has come to see. */
function lockFree(path: string): string {
  const { host, pathname } = pathToFileURL(path);
  return `file://${host && `//${host}`}${pathname}?immutable=1`;
}

/** For an application that keeps its database locked for as long as it runs. */
function readCopy<T>(path: string, read: Read<T>): T {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-'));
  try {
    for (const suffix of ['', '-wal']) copyFileSync(path + suffix, join(folder, `copy${suffix}`));
    return readFrom(join(folder, 'copy'), read);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function versionOf(path: string): string {
  // A rollback journal starts with zeros except while the database holds part of a transaction.
  if (headOf(`${path}-journal`, 8).some(Boolean)) throw new Busy('it is in the middle of a transaction');
  const files = [statOf(path), statOf(`${path}-wal`)].map((stats) => [stats?.size, stats?.mtimeMs]);
  return JSON.stringify([files, headOf(path, headerBytes).toString('hex')]);
}

/** A read that took no lock counts, and so does its failure, only if nothing was written meanwhile. */
function whileUnchanged<T>(path: string, read: () => T): T {
  const version = versionOf(path);
  const assertUnchanged = () => {
    if (versionOf(path) !== version) throw new Busy('it kept changing while it was read');
  };
  try {
    return read();
  } finally {
    assertUnchanged();
  }
}
