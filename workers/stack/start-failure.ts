import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { readIfPresent, writePrivateFile } from '../../activities/store/private-files.ts';
import type { Home } from '../home.ts';

// A worker that cannot start has no socket, so it leaves its reason for the waiting command in a file.

const fileOf = (home: Home) => join(home.stack, 'start-failure.txt');

export const noteStartFailure = (home: Home, reason: string): Promise<void> =>
  writePrivateFile(fileOf(home), reason);

export const clearStartFailure = (home: Home): Promise<void> => rm(fileOf(home), { force: true });

export const readStartFailure = async (home: Home): Promise<string | undefined> =>
  (await readIfPresent(fileOf(home)))?.toString();
