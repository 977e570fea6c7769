import { z } from 'zod';
import { Hash } from './artifact.ts';

const word = z.string().regex(/^[a-z\d]{1,16}$/);

/** In npm's terms. */
export const Machine = z.object({ os: word, cpu: word, libc: z.enum(['glibc', 'musl']).optional() });
export type Machine = z.infer<typeof Machine>;

/** The first thing that the far end of an SSH stream says. */
export const FarPreface = z.discriminatedUnion('state', [
  z.object({ state: z.literal('old-node'), version: z.string() }),
  Machine.extend({ state: z.literal('absent') }),
  z.object({ state: z.literal('installed') }),
  /** The agent itself speaking. Frames follow. `node` and `program` are the paths that started it. */
  z.object({ state: z.literal('ready'), build: Hash, os: word, node: z.string(), program: z.string() }),
]);
export type FarPreface = z.infer<typeof FarPreface>;

/** Sent on the stream, because a confined key discards the command line. */
export const NearPreface = z.object({ display: z.string().optional() });
export type NearPreface = z.infer<typeof NearPreface>;
