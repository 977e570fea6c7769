import type { ComputerAction } from 'openai/resources/responses/responses';
import { z } from 'zod';
import { notchesIn, Numeric, translator, verb, WrittenPoint } from './gestures.ts';
import { chordOf, modifiersNamed, namesIn } from './keys.ts';

const keys = z.array(z.string()).nullish();
const pointing = { x: Numeric, y: Numeric, keys };
const button = z.enum(['left', 'right', 'wheel', 'back', 'forward']).default('left');

export const translateOpenAi = translator({
  click: verb({ ...pointing, button }, ({ x, y, keys, button }) => ({
    kind: 'click',
    at: { x, y },
    button: button === 'wheel' ? 'middle' : button,
    count: 1,
    modifiers: modifiersNamed(keys),
  })),
  double_click: verb(pointing, ({ x, y, keys }) => ({
    kind: 'click',
    at: { x, y },
    button: 'left',
    count: 2,
    modifiers: modifiersNamed(keys),
  })),
  move: verb(pointing, ({ x, y }) => ({ kind: 'hover', at: { x, y } })),
  drag: verb({ path: z.array(WrittenPoint), keys }, ({ path, keys }) => ({
    kind: 'drag',
    path,
    button: 'left',
    modifiers: modifiersNamed(keys),
  })),
  scroll: verb({ ...pointing, scroll_x: Numeric.default(0), scroll_y: Numeric.default(0) }, (input) => ({
    kind: 'scroll',
    at: { x: input.x, y: input.y },
    notches: { x: notchesIn(input.scroll_x), y: notchesIn(input.scroll_y) },
    modifiers: modifiersNamed(input.keys),
  })),
  keypress: verb({ keys: z.array(z.string()) }, ({ keys }) => chordOf(keys.flatMap((name) => namesIn(name)))),
  type: verb({ text: z.string() }, ({ text }) => ({ kind: 'type', text })),
  wait: verb({}, () => ({ kind: 'wait', durationMs: 1000 })),
  screenshot: verb({}, () => ({ kind: 'look' })),
} satisfies Record<ComputerAction['type'], unknown>);
