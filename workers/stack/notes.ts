import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { readIfPresent, writePrivateFile } from '../../activities/store/private-files.ts';
import type { Home } from '../home.ts';

/** What a waiting command must learn when there is no worker to tell it. */
const note = (name: string) => ({
  leave: (home: Home, text = '') => writePrivateFile(join(home.stack, name), text),
  read: async (home: Home) => (await readIfPresent(join(home.stack, name)))?.toString(),
  clear: (home: Home) => rm(join(home.stack, name), { force: true }),
});

/** Why the last worker could not start. */
export const startFailure = note('start-failure');

/** That the worker went because of `down`, and did not crash. */
export const takenDown = note('taken-down');
