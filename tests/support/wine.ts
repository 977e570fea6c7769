import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { cp, mkdir, realpath, symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { agentPackage } from '../../targets/client/agent-package.ts';
import { startTestDesktop } from './desktop.ts';

export const windowsNode = join(import.meta.dirname, 'wine/node');
export const windowsPathOf = (path: string) => `Z:${path.replaceAll('/', '\\')}`;

const withRequire = "const require = process.getBuiltinModule('module').createRequire(import.meta.url);";

/** A prefix serves one display at a time. All but its `windows` folder is small enough to copy. */
async function copyPrefix(prefix: string) {
  const original = await realpath(join(import.meta.dirname, '../../.tools/wine/prefix'));
  const system = 'drive_c/windows';
  const filter = (path: string) => path !== join(original, system);
  await cp(original, prefix, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true, filter });
  await symlink(join(original, system), join(prefix, system));
}

/** Bundles a program into `folder`, beside the agent's addons for Windows, and gives its path there. */
export async function bundleForWindows(entry: string, folder: string) {
  const addons = join((await agentPackage({ os: 'win32', cpu: 'x64' })).folder, 'node_modules');
  if (!existsSync(join(folder, 'node_modules'))) await symlink(addons, join(folder, 'node_modules'));
  const outfile = join(folder, `${basename(entry, '.ts')}.mjs`);
  await build({
    entryPoints: [entry],
    outfile,
    bundle: true,
    platform: 'node',
    format: 'esm',
    external: ['koffi', 'sharp', 'msgpackr-extract'],
    banner: { js: withRequire },
  });
  return windowsPathOf(outfile);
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
