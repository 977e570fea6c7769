import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, realpath, symlink } from 'node:fs/promises';
import { join } from 'node:path';

export const windowsNode = join(import.meta.dirname, 'node');

/** A prefix serves one display at a time. All but its `windows` folder is small enough to copy. */
async function copyPrefix(prefix: string): Promise<void> {
  const original = await realpath(join(import.meta.dirname, '../../../.tools/wine/prefix'));
  const system = 'drive_c/windows';
  const filter = (path: string) => path !== join(original, system);
  await cp(original, prefix, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter });
  await symlink(join(original, system), join(prefix, system));
}

/** Starts Wine on the display that `env` names, and adds to `env` what `--target windows` needs. Gives its end. */
export async function startWine(folder: string, env: NodeJS.ProcessEnv): Promise<() => Promise<unknown>> {
  const [prefix, temporary] = [join(folder, 'prefix'), join(folder, 'tmp')];
  await Promise.all([copyPrefix(prefix), mkdir(temporary)]);
  Object.assign(env, {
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
  return () => finish('wineserver', '--kill');
}
