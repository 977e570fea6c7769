import { existsSync, lstatSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { isUnder } from '../../artifacts-schema/declared-paths.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { declaredFileOperations } from '../../artifacts-schema/operations/declared-files.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';

/** With every link followed, as far as the path exists. */
const followed = (path: string): string =>
  existsSync(path) || dirname(path) === path
    ? realpathSync(path)
    : join(followed(dirname(path)), basename(path));

const statusOf = (path: string) => lstatSync(path, { throwIfNoEntry: false });

/** A link at the end of the path is not followed: it is the link that a reset removes. */
function placeOf(root: string, path: string): string {
  if (!isAbsolute(root) || !existsSync(root)) throw new UsageError(`The root ${root} is not a folder here.`);
  const place = join(followed(dirname(resolve(path))), basename(path));
  if (!isUnder(realpathSync(root), place)) throw new UsageError(`${path} leads out of ${root}.`);
  return place;
}

function fileAt(root: string, path: string): string {
  const place = placeOf(root, path);
  if (statusOf(place)?.isDirectory()) throw new UsageError(`${path} is a folder, and a reset takes files.`);
  return place;
}

export const declaredFileHandlers: Handlers<typeof declaredFileOperations> = {
  async resetFiles({ root, absent, restore }) {
    // Every path is checked before any is touched.
    const doomed = absent.map((path) => ({ path, place: fileAt(root, path) }));
    const restored = restore.map(({ path, content }) => ({ content, place: fileAt(root, path) }));
    const removed = doomed.filter(({ place }) => statusOf(place)).map(({ path }) => path);
    for (const { place } of [...doomed, ...restored]) rmSync(place, { force: true });
    for (const { place, content } of restored) {
      mkdirSync(dirname(place), { recursive: true, mode: 0o700 });
      writeFileSync(place, content, { mode: 0o600 });
    }
    return { removed };
  },
  findFiles: async ({ root, paths }) => ({ found: paths.filter((path) => statusOf(placeOf(root, path))) }),
};
