import { z } from 'zod';
import { artifact } from './artifact.ts';
import { Button, InputEvent, Key } from './input.ts';

/** How a run shares its desktop. Under every policy that sends input, a person's keys pause it. */
export const Policy = z.enum(['detect-and-halt', 'exclusive', 'partition', 'observe']);
export type Policy = z.infer<typeof Policy>;

export const Sharing = z.strictObject({
  /** @default 'detect-and-halt' */
  policy: Policy.optional(),
  /** A monitor's name, its number from 1, or `primary`. Only windows on it are seen and driven. */
  monitor: z.string().optional(),
  /** @default 'F9' */
  stopKey: Key.optional(),
});
export type Sharing = z.infer<typeof Sharing>;

export const Pause = artifact('pause', {
  id: z.string(),
  message: z.string(),
  input: z.array(InputEvent),
});
export type Pause = z.infer<typeof Pause>;

/** What a driving agent has pressed and not yet released. */
export const HeldInput = artifact('held-input', { keys: z.array(Key), buttons: z.array(Button) });
export type HeldInput = z.infer<typeof HeldInput>;
