import { join } from 'node:path';
import { installation } from '../installation.ts';

/** The command line of one of the package's own tasks. */
export const taskCommand = (task: 'setup' | 'demo'): string[] => [
  process.execPath,
  join(installation, 'scripts/task.js'),
  task,
];
