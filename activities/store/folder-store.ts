import { readFileSync, rmSync, statSync } from 'node:fs';
import { glob, utimes } from 'node:fs/promises';
import { basename, join } from 'node:path';
import type { DatabaseSync, StatementSync } from 'node:sqlite';
import { Hash } from '../../artifacts-schema/artifact.ts';
import { checkedBlob, hashOf } from './blobs.ts';
import { errorCodeOf, readIfPresent, writePrivateFile } from './private-files.ts';
import { openPrivateDatabase } from './sqlite.ts';
import type { Store } from './store.ts';

/**
 * Blobs are files. Names are rows of a SQLite table, whose locks end with the process that held them and
 * whose keys do not depend on what the disk allows in a file name.
 */
export class FolderStore implements Store {
  readonly #folder: string;
  readonly #statements = new Map<string, StatementSync>();
  #database?: DatabaseSync;

  constructor(folder: string) {
    this.#folder = folder;
  }

  async put(bytes: Uint8Array): Promise<Hash> {
    const hash = hashOf(bytes);
    const path = this.#pathOf(hash);
    const now = new Date();
    // The time tells `discard` that the blob is wanted again.
    await ((await readIfPresent(path))?.equals(bytes)
      ? utimes(path, now, now)
      : writePrivateFile(path, bytes));
    return hash;
  }

  async get(hash: Hash): Promise<Buffer> {
    const path = this.#pathOf(hash);
    // Most blobs are small, and take several times as long by way of the thread pool. Hashing blocks in any case.
    return checkedBlob(hash, readAtOnce(path), path);
  }

  async resolve(name: string): Promise<Hash | undefined> {
    return this.#sql('SELECT hash FROM names WHERE name = ?').get(name)?.hash as Hash | undefined;
  }

  async swap(name: string, expected: Hash | undefined, next: Hash | undefined): Promise<boolean> {
    const changes = (sql: string, ...values: string[]) => this.#sql(sql).run(...values).changes === 1;
    if (expected && next)
      return changes('UPDATE names SET hash = ? WHERE name = ? AND hash = ?', next, name, expected);
    if (expected) return changes('DELETE FROM names WHERE name = ? AND hash = ?', name, expected);
    if (next) return changes('INSERT OR IGNORE INTO names VALUES (?, ?)', name, next);
    return (await this.resolve(name)) === undefined;
  }

  async names(folder?: string): Promise<string[]> {
    if (folder === undefined)
      return this.#sql('SELECT name FROM names')
        .all()
        .map(({ name }) => name as string);
    return this.#under(folder, 'name').map(({ name }) => name as string);
  }

  async entries(folder: string): Promise<[string, Hash][]> {
    return this.#under(folder, 'name, hash').map(({ name, hash }) => [name as string, hash as Hash]);
  }

  async hashes(): Promise<Hash[]> {
    const files = await Array.fromAsync(glob('*/*', { cwd: join(this.#folder, 'blobs') }));
    return files.map((file) => basename(file)).filter((name) => Hash.safeParse(name).success);
  }

  async discard(hash: Hash, time: Date): Promise<number> {
    const path = this.#pathOf(hash);
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found || found.mtime >= time) return 0;
    rmSync(path, { force: true });
    return found.size;
  }

  #under(folder: string, columns: string) {
    const rows = this.#sql(`SELECT ${columns} FROM names WHERE name >= ? AND name < ? ORDER BY name`);
    // "0" is the character after "/".
    return rows.all(`${folder}/`, `${folder}0`);
  }

  #pathOf(hash: Hash): string {
    return join(this.#folder, 'blobs', Hash.parse(hash).slice(0, 2), hash);
  }

  #sql(statement: string) {
    this.#database ??= openNames(join(this.#folder, 'names.db'));
    const prepared = this.#statements.get(statement) ?? this.#database.prepare(statement);
    this.#statements.set(statement, prepared);
    return prepared;
  }
}

function readAtOnce(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (errorCodeOf(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function openNames(path: string): DatabaseSync {
  const database = openPrivateDatabase(path, 30_000);
  database.exec(`PRAGMA journal_mode = TRUNCATE;
    CREATE TABLE IF NOT EXISTS names (name TEXT PRIMARY KEY, hash TEXT NOT NULL) STRICT, WITHOUT ROWID`);
  return database;
}
