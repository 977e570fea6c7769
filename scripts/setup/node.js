import { join } from 'node:path';
import { installFromCondaForge, toolFolder } from './conda.js';
import { ask, putOnPath, SetupError } from './shell.js';

/**
 * Whether it runs TypeScript with no flag. `bin/reprise` has the same rule.
 * @param {string | undefined} version
 */
function isRecent(version = '') {
  const [major = 0, minor = 0] = version.slice(1).split('.').map(Number);
  return major > 23 || (major === 23 && minor >= 6) || (major === 22 && minor >= 18);
}

/** The path of a Node that is recent enough, which is also put first on PATH. */
export function ensureNode() {
  if (isRecent(process.version)) return process.execPath;
  const folder = join(toolFolder('node'), process.platform === 'win32' ? '.' : 'bin');
  const node = join(folder, 'node');
  if (!isRecent(ask(node, ['--version'])) && !installFromCondaForge('node', 'nodejs=24')) {
    throw new SetupError(
      `Reprise needs Node 22.18 or later, and this is ${process.version}. Upgrade Node, or install micromamba so that set-up can fetch one.`,
    );
  }
  putOnPath(folder);
  return node;
}
