import type { ComputerToolsetConfigs } from '@anthropic-ai/sdk/resources/messages';
import { z } from 'zod';
import type { Button } from '../../../artifacts-schema/input.ts';
import { Direction, Numeric, towards, translator, verb, WrittenPoint } from './gestures.ts';
import { chordOf, modifiersNamed, namesIn } from './keys.ts';

const off = { enabled: false };

/** Input that stays down between actions cannot be guarded, and a plan is made from one picture. */
export const withheld = {
  left_mouse_down: off,
  left_mouse_up: off,
  hold_key: off,
  cursor_position: off,
  zoom: off,
} satisfies ComputerToolsetConfigs;

/** In a pointer action, `text` names the modifiers. */
const text = z
  .string()
  .nullish()
  .transform((names) => modifiersNamed(namesIn(names ?? '')));
const coordinate = WrittenPoint.nullish().transform((point) => point ?? ('pointer' as const));

const click = (button: Button, count: number) =>
  verb({ coordinate, text }, (input) => ({
    kind: 'click',
    at: input.coordinate,
    button,
    count,
    modifiers: input.text,
  }));

export const translateAnthropic = translator({
  left_click: click('left', 1),
  right_click: click('right', 1),
  middle_click: click('middle', 1),
  double_click: click('left', 2),
  triple_click: click('left', 3),
  mouse_move: verb({ coordinate: WrittenPoint }, (input) => ({ kind: 'hover', at: input.coordinate })),
  left_click_drag: verb({ start_coordinate: WrittenPoint, coordinate: WrittenPoint, text }, (input) => ({
    kind: 'drag',
    path: [input.start_coordinate, input.coordinate],
    button: 'left',
    modifiers: input.text,
  })),
  scroll: verb({ coordinate, scroll_direction: Direction, scroll_amount: Numeric, text }, (input) => ({
    kind: 'scroll',
    at: input.coordinate,
    notches: towards(input.scroll_direction, input.scroll_amount),
    modifiers: input.text,
  })),
  key: verb({ text: z.string(), repeat: Numeric.nullish() }, (input) => ({
    ...chordOf(namesIn(input.text)),
    times: input.repeat ?? undefined,
  })),
  type: verb({ text: z.string() }, (input) => ({ kind: 'type', text: input.text })),
  wait: verb({ duration: Numeric }, ({ duration }) => ({
    kind: 'wait',
    durationMs: Math.round(duration * 1000),
  })),
  screenshot: verb({}, () => ({ kind: 'look' })),
} satisfies Record<Exclude<keyof ComputerToolsetConfigs, keyof typeof withheld>, unknown>);
