import { z } from 'zod';
import { InputEvent } from './input.ts';

/** A condition of the machine that swallows input or hides the screen. A run waits for it to clear. */
export const Obstacle = z.strictObject({
  kind: z.enum(['locked', 'disconnected', 'black', 'grabbed', 'elevated']),
  message: z.string(),
});
export type Obstacle = z.infer<typeof Obstacle>;

/** Why the agent stopped sending input. The step can be asked for again under the same key. */
export const Interruption = z.discriminatedUnion('kind', [
  /** Ends only at a person's resume that names `pause`. `input` never says which character was typed. */
  z.strictObject({
    kind: z.literal('paused'),
    pause: z.string(),
    message: z.string(),
    input: z.array(InputEvent),
  }),
  z.strictObject({ kind: z.literal('stopped'), message: z.string() }),
  z.strictObject({ kind: z.literal('obstacle'), obstacle: Obstacle }),
  /** The lease is not the desktop's current one: it lapsed, or the agent was restarted. */
  z.strictObject({ kind: z.literal('unleased'), message: z.string() }),
]);
export type Interruption = z.infer<typeof Interruption>;
