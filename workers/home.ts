import { accessSync, constants, mkdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { messageOf, UsageError } from '../artifacts-schema/errors.ts';

const layoutOf = (root: string) => ({
  root,
  settings: join(root, 'settings.env'),
  store: join(root, 'store'),
  temporal: join(root, 'temporal'),
  desktops: join(root, 'desktops'),
  sandboxes: join(root, 'sandboxes'),
  edits: join(root, 'edits'),
  uploads: join(root, 'uploads'),
  logs: join(root, 'logs'),
  /** Locks, process ids and the socket: nothing that outlasts the processes. */
  stack: join(root, 'stack'),
});
export type Home = ReturnType<typeof layoutOf>;

export function openHome(folder = process.env.REPRISE_HOME): Home {
  const root = resolve(folder || join(homedir(), '.reprise'));
  try {
    mkdirSync(root, { recursive: true, mode: 0o700 });
    accessSync(root, constants.W_OK);
  } catch (error) {
    throw new UsageError(
      `${root} cannot be the home (${messageOf(error)}). Set REPRISE_HOME to a folder that you can write to.`,
    );
  }
  return layoutOf(realpathSync(root));
}
