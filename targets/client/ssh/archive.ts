import { readdir, readFile } from 'node:fs/promises';
import { join, relative, sep } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { isUsed } from '../agent-package.ts';

/** Packs a folder for `installScript`, which has nothing but Node to unpack it with. */
export async function archiveOf(folder: string): Promise<Buffer> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const listing: [path: string, size: number][] = [];
  const contents: Buffer[] = [];
  for (const entry of entries.filter(
    (found) => found.isFile() && isUsed(join(found.parentPath, found.name)),
  )) {
    const path = join(entry.parentPath, entry.name);
    const content = await readFile(path);
    listing.push([relative(folder, path).replaceAll(sep, '/'), content.length]);
    contents.push(content);
  }
  return promisify(gzip)(Buffer.concat([Buffer.from(`${JSON.stringify(listing)}\n`), ...contents]), {
    level: 1,
  });
}
