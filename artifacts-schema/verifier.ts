import { z } from 'zod';
import { Effect } from './step.ts';

/** Looks at the run's own screen, so it can fail a run but never make it `verified`. */
export const ScreenCheck = z.strictObject({ kind: z.literal('screen'), shows: Effect });

export const Verifier = z.discriminatedUnion('kind', [ScreenCheck]);
export type Verifier = z.infer<typeof Verifier>;
