import { z } from 'zod';
import { Point } from './geometry.ts';
import { Button, Key, Modifier } from './input.ts';

const modifiers = z.array(Modifier).optional();

/** What any model's computer use comes to. Points are pixels of the picture that the caller gave. */
export const ModelAction = z.discriminatedUnion('kind', [
  z.strictObject({
    kind: z.literal('click'),
    at: Point,
    button: Button,
    count: z.int().min(1).max(3),
    modifiers,
  }),
  z.strictObject({ kind: z.literal('hover'), at: Point }),
  /** It presses at the first point and releases at the last. */
  z.strictObject({
    kind: z.literal('drag'),
    path: z.array(Point).min(2).max(100),
    button: Button,
    modifiers,
  }),
  /** Right and down are positive. */
  z.strictObject({
    kind: z.literal('scroll'),
    at: Point,
    notches: z.strictObject({ x: z.int().min(-100).max(100), y: z.int().min(-100).max(100) }),
    modifiers,
  }),
  z.strictObject({ kind: z.literal('key'), key: Key, modifiers, times: z.int().min(1).max(100).optional() }),
  /** Plain text, not a template. */
  z.strictObject({ kind: z.literal('type'), text: z.string().min(1).max(10_000) }),
  z.strictObject({ kind: z.literal('wait'), durationMs: z.int().min(0).max(60_000) }),
]);
export type ModelAction = z.infer<typeof ModelAction>;

/** No actions means only that the model did not act. It never means that the task is done. */
export type ModelPlan = {
  actions: ModelAction[];
  message: string;
  /** Why the provider wants a person to agree first. */
  caution?: string;
};
