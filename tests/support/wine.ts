import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, realpath, symlink } from 'node:fs/promises';
import { join } from 'node:path';
import { startTestDesktop } from './desktop.ts';

export const windowsNode = join(import.meta.dirname, 'wine/node');
export const windowsPathOf = (path: string) => `Z:${path.replaceAll('/', '\\')}`;

/** A prefix serves one display at a time. All but its `windows` folder is small enough to copy. */
async function copyPrefix(prefix: string) {
  const original = await realpath(join(import.meta.dirname, '../../.tools/wine/prefix'));
  const system = 'drive_c/windows';
  const filter = (path: string) => path !== join(original, system);
  await cp(original, prefix, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter });
  await symlink(join(original, system), join(prefix, system));
}

/** A test desktop with Wine running on it, which `--target windows` reaches with its `env`. */
export async function startWineDesktop() {
  const desktop = await startTestDesktop();
  const [prefix, temporary] = [join(desktop.folder, 'prefix'), join(desktop.folder, 'tmp')];
  await Promise.all([copyPrefix(prefix), mkdir(temporary)]);
  const env = Object.assign(desktop.env, {
    TMPDIR: temporary,
    WINEPREFIX: prefix,
    WINEDEBUG: '-all',
    WINEDLLOVERRIDES: 'mscoree,mshtml,winemenubuilder.exe=',
    REPRISE_WINDOWS_NODE: windowsNode,
  });
  // Wine's services keep the streams of whatever starts them, so that must not be a process that we read to its end.
  const finish = (program: string, ...args: string[]) =>
    once(spawn(program, args, { env, stdio: 'ignore' }), 'exit');
  await finish('wineserver', '--persistent');
  await finish('wineboot');

  return {
    ...desktop,
    async stop() {
      await finish('wineserver', '--kill');
      await desktop.stop();
    },
  };
}

export type WineDesktop = Awaited<ReturnType<typeof startWineDesktop>>;
