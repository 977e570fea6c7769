import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { DatabaseSync } from 'node:sqlite';
import { openPrivateDatabase } from '../../activities/store/sqlite.ts';
import type { Home } from '../home.ts';

// Node has no file lock, but SQLite has: the system drops it however its process ends.

export type Role = 'supervisor' | 'worker' | 'bridge';

const busy = 5;
const held: DatabaseSync[] = [];

function lock(home: Home, name: string, timeoutMs: number): DatabaseSync | undefined {
  const database = openPrivateDatabase(join(home.stack, `${name}.lock`), timeoutMs);
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return database;
  } catch (error) {
    database.close();
    if ((error as { errcode?: number }).errcode === busy) return undefined;
    throw error;
  }
}

/** Keeps a look from being taken for a claim, and a claim from being seen before its process id is. */
function alone<T>(home: Home, work: () => T): T {
  const gate = lock(home, 'gate', 30_000);
  if (!gate) throw new Error(`Another process keeps ${home.stack} locked.`);
  try {
    return work();
  } finally {
    gate.close();
  }
}

const pidFile = (home: Home, role: Role) => join(home.stack, `${role}.pid`);

/** Takes a role for the life of this process, unless another process has it. */
export const claimRole = (home: Home, role: Role): boolean =>
  alone(home, () => {
    const claim = lock(home, role, 0);
    if (!claim) return false;
    held.push(claim);
    writeFileSync(pidFile(home, role), String(process.pid), { mode: 0o600 });
    return true;
  });

/** The id of the process that has a role now. It is never a stale one. */
export const holderOf = (home: Home, role: Role): number | undefined =>
  alone(home, () => {
    const claim = lock(home, role, 0);
    claim?.close();
    return claim ? undefined : Number(readFileSync(pidFile(home, role), 'utf8'));
  });
