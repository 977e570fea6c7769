import sharp from 'sharp';
import { z } from 'zod';
import { contains, type Rect } from '../../artifacts-schema/geometry.ts';
import type { ModelCall } from '../../artifacts-schema/model.ts';
import { Budget } from './budget.ts';
import { ModelFailure } from './failure.ts';
import type { Model } from './model.ts';

export type Checked = { name: string; passed: boolean; detail: string; calls: ModelCall[] };
type Check = (model: Model, budget: Budget) => Promise<[passed: boolean, detail: string]>;

// Larger than any model is shown, so that a wrong convention for coordinates misses.
const screenSize = { width: 2560, height: 1440 };
const shapes = {
  red: { x: 300, y: 900, width: 320, height: 200 },
  green: { x: 1900, y: 250, width: 320, height: 200 },
  blue: { x: 1200, y: 1000, width: 320, height: 200 },
} satisfies Record<string, Rect>;

/** Drawn here, so that a check sends nothing of the user's. */
function drawScreen(): Promise<Buffer> {
  const boxes = Object.entries(shapes).map(([background, { x, y, width, height }]) => ({
    input: { create: { width, height, channels: 3 as const, background } },
    left: x,
    top: y,
  }));
  return sharp({ create: { ...screenSize, channels: 3, background: 'white' } })
    .composite(boxes)
    .png()
    .toBuffer();
}

async function planFor(model: Model, budget: Budget, task: string) {
  const system =
    'You operate a desktop. The picture is its screen as it is now. Act at once, and do only what is asked.';
  const prompt = { purpose: 'check', system, parts: [{ text: task }], screen: await drawScreen() };
  const { actions } = await model.act(prompt, { budget });
  return actions.filter(({ kind }) => kind !== 'wait' && kind !== 'hover');
}

const checks: Record<string, Check> = {
  async 'sign-in'(model) {
    await model.preflight();
    return [true, `reached ${model.setup.endpoint}`];
  },
  async 'reading a picture'(model, budget) {
    const Seen = z.object({ rectangles: z.int(), highest: z.enum(['red', 'green', 'blue']) });
    const parts = [
      { text: 'How many coloured rectangles are there, and which is highest?' },
      { image: await drawScreen() },
    ];
    const seen = await model.ask({ purpose: 'check', system: 'Answer from the picture.', parts }, Seen, {
      budget,
    });
    return [seen.rectangles === 3 && seen.highest === 'green', JSON.stringify(seen)];
  },
  async clicking(model, budget) {
    const [action] = await planFor(model, budget, 'Click the middle of the green rectangle.');
    return [
      action?.kind === 'click' && contains(shapes.green, action.at),
      JSON.stringify(action) ?? 'no action',
    ];
  },
  async scrolling(model, budget) {
    const [action] = await planFor(
      model,
      budget,
      'Scroll down a little, with the pointer over the blue rectangle.',
    );
    const modest = action?.kind === 'scroll' && action.notches.y >= 1 && action.notches.y <= 10;
    return [modest && contains(shapes.blue, action.at), JSON.stringify(action) ?? 'no action'];
  },
  async 'a shortcut'(model, budget) {
    const [action] = await planFor(model, budget, 'Press Control and S together.');
    const saves = action?.kind === 'key' && action.key === 's' && action.modifiers?.join() === 'Control';
    return [saves, JSON.stringify(action) ?? 'no action'];
  },
};

/** No desktop is touched. It ends at a failure that every later check would only repeat. */
export async function* checkModel(model: Model): AsyncGenerator<Checked> {
  for (const [name, check] of Object.entries(checks)) {
    const budget = new Budget();
    try {
      const [passed, detail] = await check(model, budget);
      yield { name, passed, detail, calls: budget.calls };
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      yield { name, passed: false, detail: error.message, calls: budget.calls };
      if (!['malformed', 'refused', 'truncated'].includes(error.kind)) return;
    }
  }
}
