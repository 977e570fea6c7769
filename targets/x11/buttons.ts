import type { Point } from '../../artifacts-schema/geometry.ts';
import { Button } from '../../artifacts-schema/input.ts';

export const buttonNumbers: Record<Button, number> = { left: 1, middle: 2, right: 3, back: 8, forward: 9 };

/** X reports each notch of a wheel as a click of one of these buttons. */
export const wheelButtons = new Map<number, Point>([
  [4, { x: 0, y: -1 }],
  [5, { x: 0, y: 1 }],
  [6, { x: -1, y: 0 }],
  [7, { x: 1, y: 0 }],
]);

export const buttonCalled = (number: number): Button | undefined =>
  Button.options.find((button) => buttonNumbers[button] === number);

/** The core protocol's state has no bits for `back` and `forward`. */
export const buttonsIn = (state: number): Button[] =>
  Button.options.filter((button) => buttonNumbers[button] <= 3 && state & (0x80 << buttonNumbers[button]));
