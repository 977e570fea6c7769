import { z } from 'zod';
import { Bytes } from '../artifact.ts';
import { Rect } from '../geometry.ts';
import { Element, WindowInfo } from '../screen.ts';
import { Step } from '../step.ts';
import { Id } from '../target.ts';
import type { Operations } from './operation.ts';
import { RunContext, setbacks } from './steps.ts';

export const SceneWindow = z.strictObject({
  /** What a step calls it. */
  name: Id,
  window: WindowInfo,
  elements: z.array(Element),
  focus: Element.optional(),
});
export type SceneWindow = z.infer<typeof SceneWindow>;

/** A run's own windows, topmost first, and a PNG of `area` in which all else is black, unless the screen is one of them. */
export const Scene = z.strictObject({ windows: z.array(SceneWindow), area: Rect, png: Bytes });
export type Scene = z.infer<typeof Scene>;

export const sceneOperations = {
  /**
   * Looks at the run's windows, or with `wholeDesktop` at all windows and the screen itself, and takes up the
   * untaught ones under names that start with `prefix`. No input.
   */
  survey: {
    request: z.strictObject({ context: RunContext, prefix: Id, wholeDesktop: z.boolean() }),
    reply: z.discriminatedUnion('status', [
      z.strictObject({ status: z.literal('done'), scene: Scene }),
      ...setbacks,
    ]),
  },
  /**
   * Gives up the windows that `context` does not name, so that they are untaught again. With `onlyIf`, it does so
   * only if one look finds that the guard of one of those steps would then pass.
   */
  handBack: {
    request: z.strictObject({ context: RunContext, onlyIf: z.array(Step).optional() }),
    reply: z.discriminatedUnion('status', [z.strictObject({ status: z.literal('done') }), ...setbacks]),
  },
} satisfies Operations;
