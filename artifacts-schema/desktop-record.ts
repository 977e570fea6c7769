import { z } from 'zod';
import { artifact } from './artifact.ts';

/** What a restarted worker needs to reach a desktop again. It stays in the home, and holds no secret. */
export const DesktopRecord = artifact('desktop', {
  id: z.string(),
  target: z.string(),
  taskQueue: z.string(),
  variables: z.record(z.string(), z.string()),
});
export type DesktopRecord = z.infer<typeof DesktopRecord>;
