import { existsSync } from 'node:fs';
import { symlink } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { agentPackage } from '../../targets/client/agent-package.ts';
import { startTestDesktop } from './desktop.ts';
import { startWine } from './wine/prefix.ts';

export { windowsNode } from './wine/prefix.ts';

export const windowsPathOf = (path: string) => `Z:${path.replaceAll('/', '\\')}`;

const withRequire = "const require = process.getBuiltinModule('module').createRequire(import.meta.url);";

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
  const stopWine = await startWine(desktop.folder, desktop.env);
  return {
    ...desktop,
    async stop() {
      await stopWine();
      await desktop.stop();
    },
  };
}
