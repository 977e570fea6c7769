import { z } from 'zod';
import type { Point } from '../../../artifacts-schema/geometry.ts';
import { ModelAction } from '../../../artifacts-schema/model-action.ts';
import type { Reply } from '../../../artifacts-schema/model.ts';
import { faultsIn, type Reading } from '../structured.ts';
import { Untranslatable } from './keys.ts';
import type { View } from './view.ts';

type InPlace<Action> = Action extends { at: Point } ? Omit<Action, 'at'> & { at: Point | 'pointer' } : Action;

/** An action in the model's own coordinates, or its wish to see the screen before it goes on. */
export type Gesture = InPlace<ModelAction> | { kind: 'look' };
export type Translator = (call: Reply['toolCalls'][number]) => Gesture[];

const pixelsInNotch = 100;

/** A distance is not a point: it has no origin, and does not shrink with the picture. */
export const notchesIn = (pixels: number): number =>
  Math.sign(pixels) * Math.max(1, Math.round(Math.abs(pixels) / pixelsInNotch));

export const Direction = z.enum(['up', 'down', 'left', 'right']);

export function towards(direction: z.infer<typeof Direction>, notches: number): Point {
  const signed = direction === 'up' || direction === 'left' ? -notches : notches;
  return direction === 'up' || direction === 'down' ? { x: 0, y: signed } : { x: signed, y: 0 };
}

const decimal = String.raw`\s*(-?\d+(?:\.\d+)?)\s*`;
const writtenPoint = new RegExp(`^[[(]${decimal},${decimal}[\\])]$`);
const writtenBox = new RegExp(`^[[(]${decimal},${decimal}(?:,|\\),\\s*\\()${decimal},${decimal}[\\])]$`);

function pointIn(given: unknown): unknown {
  const text = Array.isArray(given) ? JSON.stringify(given) : given;
  if (typeof text !== 'string') return given;
  const bare = text.replace(/<\|box_(start|end)\|>/g, '').trim();
  const [x, y, right = x, bottom = y] = (writtenPoint.exec(bare) ?? writtenBox.exec(bare))?.slice(1) ?? [];
  return x ? { x: (Number(x) + Number(right)) / 2, y: (Number(y) + Number(bottom)) / 2 } : given;
}

export const Numeric = z.preprocess(
  (given) => (typeof given === 'string' && new RegExp(`^${decimal}$`).test(given) ? Number(given) : given),
  z.number(),
);

/** Also reads a pair, and a box as its centre, even inside a string. One with a piece missing is a fault. */
export const WrittenPoint = z.preprocess(pointIn, z.object({ x: Numeric, y: Numeric }));

function placed(gesture: Exclude<Gesture, { kind: 'look' }>, view: View, pointer?: Point): ModelAction {
  const locate = (point: Point | 'pointer') => {
    const found = point === 'pointer' ? pointer : view.locate(point);
    if (found) return found;
    const fault =
      point === 'pointer'
        ? `the ${gesture.kind} needs a point`
        : `(${point.x}, ${point.y}) is outside the picture`;
    throw new Untranslatable(`${fault}. ${view.convention}`);
  };
  if ('path' in gesture) return ModelAction.parse({ ...gesture, path: gesture.path.map(locate) });
  return ModelAction.parse('at' in gesture ? { ...gesture, at: locate(gesture.at) } : gesture);
}

/** All or nothing: one action that cannot be carried out voids the plan. The plan ends where the model would look. */
export function toActions(translate: () => Gesture[], view: View, pointer?: Point): Reading<ModelAction[]> {
  const actions: ModelAction[] = [];
  try {
    for (const gesture of translate()) {
      if (gesture.kind === 'look' && actions.length > 0) break;
      if (gesture.kind === 'look') continue;
      const action = placed(gesture, view, pointer);
      pointer = 'path' in action ? action.path.at(-1) : 'at' in action ? action.at : pointer;
      actions.push(action);
    }
    return { value: actions };
  } catch (error) {
    if (error instanceof Untranslatable) return { faults: [error.message] };
    if (error instanceof z.ZodError) return { faults: faultsIn(error) };
    throw error;
  }
}

type Verb = (input: unknown) => Gesture[];

/** Pairs the arguments of one of a provider's actions with what it means. */
export const verb =
  <Shape extends z.ZodRawShape>(
    shape: Shape,
    mean: (input: z.infer<z.ZodObject<Shape>>) => Gesture | Gesture[],
  ): Verb =>
  (input) =>
    [mean(z.object(shape).parse(input ?? {}))].flat();

export const translator =
  (verbs: Record<string, Verb>): Translator =>
  ({ name, input }) => {
    const known = Object.hasOwn(verbs, name) ? verbs[name] : undefined;
    if (!known) throw new Untranslatable(`"${name}" is not available. Use: ${Object.keys(verbs).join(', ')}`);
    return known(input);
  };
