import { execFileSync, spawnSync } from 'node:child_process';
import { appendFileSync, mkdtempSync, rmdirSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { errorCodeOf } from '../../../activities/store/private-files.ts';

export type SmallDisk = NonNullable<ReturnType<typeof mountSmallDisk>>;

const roomyBytes = 2 ** 30;
const spareBytes = 8 * 2 ** 20;

export function canMount(): boolean {
  const disk = mountSmallDisk();
  disk?.unmount();
  return disk !== undefined;
}

/** A file system of our own to fill. Nothing, where this user may not mount one. */
export function mountSmallDisk() {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-disk-'));
  const filler = join(folder, 'filler');
  const resize = (bytes: number) => execFileSync('mount', ['-o', `remount,size=${bytes}`, folder]);
  if (
    spawnSync('mount', ['-t', 'tmpfs', '-o', `size=${roomyBytes},mode=700`, 'tmpfs', folder]).status !== 0
  ) {
    rmdirSync(folder);
    return undefined;
  }
  return {
    folder,
    /** Shrinks it first, so that little has to be written. */
    fill(): void {
      const { blocks, bfree, bsize } = statfsSync(folder);
      resize((blocks - bfree) * bsize + spareBytes);
      try {
        for (;;) appendFileSync(filler, Buffer.alloc(spareBytes));
      } catch (error) {
        if (errorCodeOf(error) !== 'ENOSPC') throw error;
      }
    },
    makeRoom(): void {
      resize(roomyBytes);
      rmSync(filler);
    },
    unmount(): void {
      execFileSync('umount', ['--lazy', folder]);
      rmdirSync(folder);
    },
  };
}
