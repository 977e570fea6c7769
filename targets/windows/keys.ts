import type { Key } from '../../artifacts-schema/input.ts';
import { threadOf, threadStateOf } from './hwnd.ts';
import { user32 } from './win32.ts';

// prettier-ignore
export const virtualKeys = {
  Backspace: 0x08, Tab: 0x09, Enter: 0x0d, Shift: 0x10, Control: 0x11, Alt: 0x12, Pause: 0x13, CapsLock: 0x14,
  Escape: 0x1b, Space: 0x20, PageUp: 0x21, PageDown: 0x22, End: 0x23, Home: 0x24, ArrowLeft: 0x25, ArrowUp: 0x26,
  ArrowRight: 0x27, ArrowDown: 0x28, PrintScreen: 0x2c, Insert: 0x2d, Delete: 0x2e, Meta: 0x5b, ContextMenu: 0x5d,
  NumLock: 0x90, ScrollLock: 0x91, AltGraph: 0xa5,
};

export const codesByName = new Map<Key, number>([
  ...Object.entries(virtualKeys),
  ...Array.from({ length: 24 }, (_, index) => [`F${index + 1}`, 0x70 + index] as const),
]);

/** Without this mark the arrows and their neighbours are the number pad's, on which Shift does not select. */
export const isExtended = (code: number): boolean =>
  (code >= virtualKeys.PageUp && code <= virtualKeys.Delete) ||
  [virtualKeys.Meta, virtualKeys.ContextMenu, virtualKeys.NumLock, virtualKeys.AltGraph].includes(code);

/** Each thread has its own layout, and keys go to the thread of the focused control. */
export const layoutOf = (window: number): number =>
  user32.GetKeyboardLayout(threadOf(threadStateOf(window).focus || window));

export const scanCodeOf = (code: number, layout: number): number => user32.MapVirtualKeyExW(code, 0, layout);

/** The virtual keys that make up a key, modifiers first: `+` is Shift and `=` on some layouts. */
export function codesOf(key: Key, layout: number): number[] {
  const named = codesByName.get(key);
  if (named) return [named];
  // Shortcuts go by these codes under every layout, even one that has no Latin letters.
  if (/^[a-z\d]$/.test(key)) return [key.toUpperCase().charCodeAt(0)];
  const found = key.length === 1 ? user32.VkKeyScanExW(key.charCodeAt(0), layout) : -1;
  if (found === -1) throw new Error(`The keyboard's layout has no key "${key}".`);
  const { Shift, Control, Alt } = virtualKeys;
  return [...[Shift, Control, Alt].filter((_, bit) => found & (0x100 << bit)), found & 0xff];
}

export const unitsOf = (character: string): number[] => character.split('').map((unit) => unit.charCodeAt(0));
