import { z } from 'zod';
import { Point } from './geometry.ts';

export const Button = z.enum(['left', 'middle', 'right', 'back', 'forward']);
export type Button = z.infer<typeof Button>;

export const Modifier = z.enum(['Control', 'Alt', 'Shift', 'Meta']);
export type Modifier = z.infer<typeof Modifier>;

/** Keys that print nothing have the W3C's names for them. */
export const namedKeys = [
  ...Modifier.options,
  ...['AltGraph', 'CapsLock', 'NumLock', 'ScrollLock', 'Compose', 'ContextMenu', 'PrintScreen', 'Pause'],
  ...[
    'Enter',
    'Tab',
    'Space',
    'Escape',
    'Backspace',
    'Delete',
    'Insert',
    'Home',
    'End',
    'PageUp',
    'PageDown',
  ],
  ...['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'],
  ...Array.from({ length: 24 }, (_, index) => `F${index + 1}`),
];

/** A named key, or the one lower-case character that a shortcut would call it by: `s`, under any layout. */
export const Key = z
  .string()
  .refine(
    (key) => namedKeys.includes(key) || /^.$/u.test(key),
    'expected one character or a key name such as Enter',
  );
export type Key = z.infer<typeof Key>;

/** The characters of a text that are typed by pressing a key. */
export const keysInText: Record<string, Key> = { '\n': 'Enter', '\t': 'Tab' };

/** Those held just before the event. AltGr is not one: it only chooses a character. */
const modifiers = z.array(Modifier);

export const KeyEvent = z.strictObject({
  kind: z.literal('key'),
  down: z.boolean(),
  /** A `Key`, or `Unidentified`. */
  key: z.string(),
  /** The physical key, which pairs a release with its press. */
  code: z.number(),
  /** What a press prints under the layout and locks of that moment. Absent for shortcuts, Enter and Tab. */
  text: z.string().optional(),
  /** The combining mark of a dead key. */
  dead: z.string().optional(),
  modifiers,
});
export type KeyEvent = z.infer<typeof KeyEvent>;

export const ButtonEvent = z.strictObject({
  kind: z.literal('button'),
  down: z.boolean(),
  button: Button,
  at: Point,
  modifiers,
});
export type ButtonEvent = z.infer<typeof ButtonEvent>;

/** In notches; right and down are positive. */
export const WheelEvent = z.strictObject({ kind: z.literal('wheel'), notches: Point, at: Point, modifiers });
export const MoveEvent = z.strictObject({ kind: z.literal('move'), at: Point });

export const InputEvent = z.discriminatedUnion('kind', [KeyEvent, ButtonEvent, WheelEvent, MoveEvent]);
export type InputEvent = z.infer<typeof InputEvent>;
