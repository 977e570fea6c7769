import { hash as digest } from 'node:crypto';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';

export const hashOf = (bytes: Uint8Array): Hash => digest('sha256', bytes);

const remedy = 'Restore it from a back-up, or import or record the pack again.';

/** `bytes` is what was found at `location`, if anything. */
export function checkedBlob(hash: Hash, bytes: Buffer | undefined, location: string): Buffer {
  if (!bytes) throw new UsageError(`Blob ${hash} is missing from ${location}. ${remedy}`);
  if (hashOf(bytes) !== hash) {
    throw new UsageError(`Blob ${hash} is corrupt: ${location} does not match its hash. ${remedy}`);
  }
  return bytes;
}
