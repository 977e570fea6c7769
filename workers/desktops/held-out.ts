import { join } from 'node:path';
import { hashOf } from '../../activities/store/blobs.ts';
import { readIfPresent } from '../../activities/store/private-files.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Home } from '../home.ts';
import { sandboxFolder, sandboxNamedBy } from './sandboxes.ts';

/** The file that names the held-out task which is set up on a target. A sandbox's goes when it stops. */
export function heldOutMarker(home: Home, target: string): string {
  const sandbox = sandboxNamedBy(target);
  if (sandbox !== undefined) return join(sandboxFolder(home, sandbox), 'transient/held-out');
  const url = URL.parse(target);
  return join(home.root, 'held-out', hashOf(Buffer.from(url?.host ? url.protocol + url.host : target)));
}

/** Otherwise a held-out task could be set up, and then recorded without being named. */
export async function refuseHeldOutDesktop(home: Home, target: string): Promise<void> {
  const id = await readIfPresent(heldOutMarker(home, target));
  if (id === undefined) return;
  const remedy = sandboxNamedBy(target) === undefined ? 'Set up another task there' : 'Stop that sandbox';
  throw new UsageError(
    `${target} holds ${id.toString()}, which is held out and cannot be recorded. ${remedy}, or use another.`,
  );
}
