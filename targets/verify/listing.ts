import { closeSync, openSync, readdirSync, readSync, type Stats, statSync } from 'node:fs';
import { isAbsolute } from '../../artifacts-schema/comparison/files.ts';

const maxFiles = 100_000;

export type Listed = { size: number; modifiedMs: number };
export type Listing = Map<string, Listed>;

/** Differs after any write, even of the same content. */
export const stampOf = ({ size, modifiedMs }: Listed): string => `${size} ${modifiedMs}`;

/** Gives `otherwise` for a path that has vanished, or that fails with one of `codes`. */
function unlessMissing<T>(read: () => T, otherwise: T, codes: string[] = []): T {
  try {
    return read();
  } catch (error) {
    const { code = '' } = error as NodeJS.ErrnoException;
    if (['ENOENT', 'ENOTDIR', 'ELOOP', ...codes].includes(code)) return otherwise;
    throw error;
  }
}

// Folders such as lost+found are closed to the application too.
const forbidden = ['EACCES', 'EPERM'];

export const statOf = (path: string, codes?: string[]): Stats | undefined =>
  unlessMissing(() => statSync(path, { throwIfNoEntry: false }), undefined, codes);

export function assertAbsolute(path: string): void {
  if (!isAbsolute(path)) throw new Error('the path is not absolute');
}

/** The regular files at or under a path, which need not exist. Links to folders are not followed. */
export function listFiles(root: string): Listing {
  assertAbsolute(root);
  const listing: Listing = new Map();
  const add = (path: string, stats?: Stats) => {
    if (stats?.isFile()) listing.set(path, { size: stats.size, modifiedMs: stats.mtimeMs });
    if (listing.size > maxFiles) throw new Error(`it holds more than the limit of ${maxFiles} files`);
  };
  const stats = statOf(root);
  add(root, stats);
  const folders = stats?.isDirectory() ? [root] : [];
  for (const folder of folders) {
    const read = () => readdirSync(folder, { withFileTypes: true });
    for (const entry of unlessMissing(read, [], folder === root ? [] : forbidden)) {
      const path = `${folder.replace(/\/$/, '')}/${entry.name}`;
      if (entry.isDirectory()) folders.push(path);
      else add(path, statOf(path, forbidden));
    }
  }
  return listing;
}

export const newestFirst = (listing: Iterable<[string, Listed]>): [string, Listed][] =>
  [...listing].toSorted(([, a], [, b]) => b.modifiedMs - a.modifiedMs);

/** The first bytes of a file, or none if it is not there. */
export function headOf(path: string, length: number): Buffer {
  const file = unlessMissing(() => openSync(path, 'r'), undefined);
  if (file === undefined) return Buffer.alloc(0);
  try {
    const head = Buffer.alloc(length);
    return head.subarray(0, readSync(file, head));
  } finally {
    closeSync(file);
  }
}
