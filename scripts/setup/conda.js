import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { ask, root, run, say } from './shell.js';

/** @param {string} tool */
export const toolFolder = (tool) => join(root, '.tools', tool);

/**
 * Installs a conda-forge package into `.tools`. False when the machine has no conda client.
 * @param {string} tool
 * @param {string} specification
 */
export function installFromCondaForge(tool, specification) {
  const client = ['micromamba', 'mamba', 'conda'].find((name) => ask(name, ['--version']));
  if (!client) return false;
  say(`installing ${specification} from conda-forge into .tools/${tool}`);
  rmSync(toolFolder(tool), { recursive: true, force: true });
  run(client, [
    'create',
    '--yes',
    '--quiet',
    '--prefix',
    toolFolder(tool),
    '--override-channels',
    '-c',
    'conda-forge',
    specification,
  ]);
  return true;
}
