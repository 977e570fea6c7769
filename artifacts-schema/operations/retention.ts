import { z } from 'zod';
import type { Operations } from './operation.ts';

export const retentionOperations = {
  collectGarbage: {
    request: z.strictObject({ keepDays: z.int().min(0).optional() }),
    reply: z.strictObject({ keepDays: z.int(), runs: z.int(), blobs: z.int(), bytes: z.int() }),
  },
} satisfies Operations;
