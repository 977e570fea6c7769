import { z } from 'zod';
import type { Button } from '../../../artifacts-schema/input.ts';
import { Direction, type Gesture, notchesIn, Numeric, towards, translator, verb } from './gestures.ts';
import { chordOf, namesIn } from './keys.ts';

/** Input that stays down between actions cannot be guarded. */
export const withheld = ['mouse_down', 'mouse_up', 'key_down', 'key_up'];

const point = { x: Numeric, y: Numeric };
const typing = { text: z.string(), press_enter: z.boolean().optional() };

const click = (button: Button, count: number) => verb(point, (at) => ({ kind: 'click', at, button, count }));
const hover = verb(point, (at) => ({ kind: 'hover', at }));

// Google's guide and its sample disagree on the default. Enter commits, so it is pressed only when asked for.
const typed = ({ text, press_enter }: { text: string; press_enter?: boolean }): Gesture[] => [
  { kind: 'type', text },
  ...(press_enter ? [chordOf(['Enter'])] : []),
];

const scroll = verb(
  { ...point, direction: Direction, magnitude_in_pixels: Numeric.optional(), magnitude: Numeric.optional() },
  ({ x, y, direction, magnitude = 300, magnitude_in_pixels = magnitude }) => ({
    kind: 'scroll',
    at: { x, y },
    notches: towards(direction, notchesIn(magnitude_in_pixels)),
  }),
);

const drag = z.union([
  z.object({ start_x: Numeric, start_y: Numeric, end_x: Numeric, end_y: Numeric }).transform((ends) => [
    { x: ends.start_x, y: ends.start_y },
    { x: ends.end_x, y: ends.end_y },
  ]),
  z.object({ ...point, destination_x: Numeric, destination_y: Numeric }).transform(({ x, y, ...to }) => [
    { x, y },
    { x: to.destination_x, y: to.destination_y },
  ]),
]);

const verbsOfGemini2 = {
  click_at: click('left', 1),
  hover_at: hover,
  scroll_at: scroll,
  key_combination: verb({ keys: z.string() }, ({ keys }) => chordOf(namesIn(keys))),
  type_text_at: verb({ ...point, ...typing, clear_before_typing: z.boolean().default(true) }, (input) => [
    {
      kind: 'click',
      at: { x: input.x, y: input.y },
      button: 'left',
      count: input.clear_before_typing ? 3 : 1,
    },
    ...typed(input),
  ]),
  wait_5_seconds: verb({}, () => ({ kind: 'wait', durationMs: 5000 })),
};

export const translateGemini = translator({
  click: click('left', 1),
  double_click: click('left', 2),
  triple_click: click('left', 3),
  middle_click: click('middle', 1),
  right_click: click('right', 1),
  move: hover,
  drag_and_drop: (input) => [{ kind: 'drag', path: drag.parse(input), button: 'left' }],
  scroll,
  type: verb(typing, typed),
  press_key: verb({ key: z.string() }, ({ key }) => chordOf(namesIn(key))),
  hotkey: verb({ keys: z.array(z.string()) }, ({ keys }) => chordOf(keys)),
  wait: verb({ seconds: Numeric.default(1) }, ({ seconds }) => ({
    kind: 'wait',
    durationMs: Math.round(seconds * 1000),
  })),
  take_screenshot: verb({}, () => ({ kind: 'look' })),
  ...verbsOfGemini2,
});
