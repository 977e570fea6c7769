import { z } from 'zod';
import { Button, Modifier } from '../../../artifacts-schema/input.ts';
import { WrittenPoint } from './gestures.ts';
import { chordOf, namesIn, Untranslatable } from './keys.ts';

const modifiers = z.array(Modifier).optional();
const button = Button.default('left');

const WrittenKey = z
  .object({
    kind: z.literal('key'),
    key: z.string().describe('One character, or a name such as Enter, Tab, Escape, ArrowDown or F5.'),
    modifiers,
    times: z.int().optional(),
  })
  .transform(({ key, modifiers = [], times }, context) => {
    try {
      return { ...chordOf([...modifiers, ...namesIn(key)]), times };
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      context.addIssue(error.message);
      return z.NEVER;
    }
  });

/** Our vocabulary as a model writes it in JSON. `toActions` checks it and places it on the picture. */
export const WrittenAction = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('click'), at: WrittenPoint, button, count: z.int().default(1), modifiers }),
  z.object({ kind: z.literal('hover'), at: WrittenPoint }),
  z.object({
    kind: z.literal('drag'),
    path: z.array(WrittenPoint).describe('From the press to the release.'),
    button,
    modifiers,
  }),
  z.object({
    kind: z.literal('scroll'),
    at: WrittenPoint,
    notches: z
      .object({ x: z.int(), y: z.int() })
      .describe('Wheel notches, not pixels. Right and down are positive.'),
    modifiers,
  }),
  WrittenKey,
  z.object({ kind: z.literal('type'), text: z.string() }),
  z.object({ kind: z.literal('wait'), durationMs: z.int() }),
]);

export const WrittenPlan = z.object({
  message: z.string().default('').describe('What you are doing, or why you do nothing.'),
  actions: z.array(WrittenAction).max(50),
});
