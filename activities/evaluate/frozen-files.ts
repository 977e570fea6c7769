import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { FrozenFile } from '../../artifacts-schema/episode.ts';

export async function freeze(path: string): Promise<FrozenFile> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return { path, sha256: hash.digest('hex') };
}

/** The paths of those that have another hash now, or can no longer be read. */
export async function changedAmong(files: FrozenFile[]): Promise<string[]> {
  const now = await Promise.all(files.map(({ path }) => freeze(path).catch(() => undefined)));
  return files.filter(({ sha256 }, index) => now[index]?.sha256 !== sha256).map(({ path }) => path);
}
