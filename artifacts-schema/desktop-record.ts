import { z } from 'zod';
import { artifact } from './artifact.ts';
import { Monitor, Platform } from './screen.ts';

/** What a restarted worker needs to reach a desktop again. It stays in the home, and holds no secret. */
export const DesktopRecord = artifact('desktop', {
  id: z.string(),
  target: z.string(),
  taskQueue: z.string(),
  variables: z.record(z.string(), z.string()),
});
export type DesktopRecord = z.infer<typeof DesktopRecord>;

/** What `reprise worker` puts in a shared store, so that other machines can send runs to its desktop. */
export const DesktopOffer = artifact('desktop-offer', {
  id: z.string(),
  taskQueue: z.string(),
  platform: Platform,
  monitors: z.array(Monitor),
});
export type DesktopOffer = z.infer<typeof DesktopOffer>;
