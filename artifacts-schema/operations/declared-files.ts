import { z } from 'zod';
import { Bytes } from '../artifact.ts';
import type { Operations } from './operation.ts';

const paths = z.array(z.string());

/** Both refuse a path that leads out of `root`, through a link too. They are safe to repeat. */
export const declaredFileOperations = {
  resetFiles: {
    request: z.strictObject({
      root: z.string(),
      absent: paths,
      restore: z.array(z.strictObject({ path: z.string(), content: Bytes })),
    }),
    reply: z.strictObject({ removed: paths }),
  },
  findFiles: {
    request: z.strictObject({ root: z.string(), paths }),
    reply: z.strictObject({ found: paths }),
  },
} satisfies Operations;
