import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { errorCodeOf } from './private-files.ts';

/** `timeoutMs` is how long a statement waits for another process's lock. */
export function openPrivateDatabase(path: string, timeoutMs: number): DatabaseSync {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    // Only when it is new: closing any descriptor of a file drops this process's locks on it.
    writeFileSync(path, '', { flag: 'wx', mode: 0o600 });
  } catch (error) {
    if (errorCodeOf(error) !== 'EEXIST') throw error;
  }
  return new DatabaseSync(path, { timeout: timeoutMs });
}
