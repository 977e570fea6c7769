import { z } from 'zod';

/** What a demonstration changed under one watched path. */
export const WatchedChange = z.strictObject({ path: z.string() });
export type WatchedChange = z.infer<typeof WatchedChange>;
