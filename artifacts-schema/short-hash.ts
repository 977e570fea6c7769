import type { Hash } from './artifact.ts';

/** The form of a hash that people read and type. */
export const shortHash = (hash: Hash): string => hash.slice(0, 12);
