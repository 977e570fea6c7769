import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import type { Checkout } from '../../../artifacts-schema/study/manifest.ts';
import type { Store } from '../../store/store.ts';

const mostDiffBytes = 256 * 2 ** 20;

/** A repository's own settings may name programs for git to run. */
async function git(cwd: string, ...words: string[]): Promise<Buffer> {
  const options = { cwd, encoding: 'buffer', maxBuffer: mostDiffBytes } as const;
  return (
    await promisify(execFile)('git', ['--no-optional-locks', '-c', 'core.fsmonitor=false', ...words], options)
  ).stdout;
}

/** The commit of the repository that tracks `file`, with its uncommitted changes stored. Null if none tracks it. */
export async function checkoutOf(store: Store, folder: string, file: string): Promise<Checkout> {
  const commit = await git(folder, 'ls-files', '--error-unmatch', '--', file)
    .then(() => git(folder, 'rev-parse', 'HEAD'))
    .catch(() => undefined);
  if (!commit) return null;
  const diff = await git(folder, 'diff', '--no-ext-diff', '--no-textconv', '--no-color', '--binary', 'HEAD');
  return { commit: commit.toString().trim(), dirty: diff.length > 0, diffSha256: await store.put(diff) };
}
