import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { readIfPresent } from '../../activities/store/private-files.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { builtFile } from '../installation.ts';
import { bridgeFile } from './bridge.ts';

const files = ['reprise_agent.py', 'run_reprise.py'];
const ownMark = '# Installed by "reprise arena install"';

function runnerFolderIn(checkout: string): string {
  const folder = [checkout, join(checkout, 'src/win-arena-container/client')].find((candidate) =>
    ['run.py', 'lib_run_single.py'].every((name) => existsSync(join(candidate, name))),
  );
  if (folder) return folder;
  throw new UsageError(
    `${checkout} has no run.py and lib_run_single.py. Name a checkout of OSWorld or Windows Agent Arena.`,
  );
}

/** Adds two files to a benchmark's checkout, and changes none of its own. They hold no token. Safe to repeat. */
export async function installAgents(checkout: string): Promise<{ folder: string; files: string[] }> {
  const folder = runnerFolderIn(checkout);
  for (const name of files) {
    const present = await readIfPresent(join(folder, name));
    if (present && !present.toString().includes(ownMark))
      throw new UsageError(`${join(folder, name)} is not ours, so nothing was installed. Move it away.`);
  }
  for (const name of files) {
    const source = await readFile(builtFile(name), 'utf8');
    const filled = source.replace(/(?<=^INSTALLED_BRIDGE_FILE = )None/m, () => JSON.stringify(bridgeFile()));
    await writeFile(join(folder, name), filled).catch((error: unknown) => {
      throw new UsageError(`${folder} cannot be written to (${messageOf(error)}).`);
    });
  }
  return { folder, files };
}
