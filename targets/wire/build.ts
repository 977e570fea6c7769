import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { Hash } from '../../artifacts-schema/artifact.ts';

export const sha256 = (bytes: Uint8Array | string): Hash => createHash('sha256').update(bytes).digest('hex');

/** Both ends of a stream must be the same build, since the protocol has no other version. */
export const buildOf = async (program: string): Promise<Hash> => sha256(await readFile(program));
