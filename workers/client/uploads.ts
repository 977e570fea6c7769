import { basename, join } from 'node:path';
import { hashOf } from '../../activities/store/blobs.ts';
import { writePrivateFile } from '../../activities/store/private-files.ts';
import { openHome } from '../home.ts';

/** Keeps a rows file that has no path on this machine. The same file gets the same path, and so the same batch. */
export async function keepUpload(name: string, bytes: Uint8Array): Promise<string> {
  const plain =
    basename(name)
      .replaceAll(/[^\p{L}\p{N}._-]/gu, '_')
      .slice(-60)
      .replace(/^\.*/, '') || 'rows';
  const path = join(openHome().uploads, hashOf(bytes).slice(0, 16), plain);
  await writePrivateFile(path, bytes);
  return path;
}
