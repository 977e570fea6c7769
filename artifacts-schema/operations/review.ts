import { z } from 'zod';
import { Hash } from '../artifact.ts';
import { Point } from '../geometry.ts';
import type { Operations } from './operation.ts';

const yaml = z.string().max(8 * 2 ** 20);

export const PackEdit = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('rename-parameter'), from: z.string(), to: z.string() }),
  z.strictObject({ kind: z.literal('drop-step'), step: z.string() }),
  /** `at` is a point on the text, in that one of the step's two frames. */
  z.strictObject({
    kind: z.literal('add-read'),
    step: z.string(),
    moment: z.enum(['before', 'after']),
    at: Point,
    name: z.string(),
  }),
  /** A document whose one key is `verifiers`. */
  z.strictObject({ kind: z.literal('verifiers'), yaml }),
  z.strictObject({ kind: z.literal('whole'), yaml }),
]);
export type PackEdit = z.infer<typeof PackEdit>;

export const reviewOperations = {
  /** Makes a draft of `base` with one edit, unless the pack has moved on from `base`. */
  revisePack: {
    request: z.strictObject({ name: z.string(), base: Hash, edit: PackEdit }),
    reply: z.strictObject({ revision: Hash }),
  },
} satisfies Operations;
