import { type Button, type Key, keysInText } from '../../artifacts-schema/input.ts';
import { wide, written } from '../native/ffi.ts';
import { Refused } from '../presence/hands.ts';
import { owning } from './core-foundation.ts';
import { hardware, quartz } from './quartz.ts';

// prettier-ignore
const codesByName: Record<Key, number> = {
  Enter: 0x24, Tab: 0x30, Space: 0x31, Backspace: 0x33, Escape: 0x35, Meta: 0x37, Shift: 0x38, Alt: 0x3a, Control: 0x3b,
  Home: 0x73, PageUp: 0x74, Delete: 0x75, End: 0x77, PageDown: 0x79,
  ArrowLeft: 0x7b, ArrowRight: 0x7c, ArrowDown: 0x7d, ArrowUp: 0x7e,
  F1: 0x7a, F2: 0x78, F3: 0x63, F4: 0x76, F5: 0x60, F6: 0x61, F7: 0x62, F8: 0x64, F9: 0x65, F10: 0x6d, F11: 0x67, F12: 0x6f,
};
const modifierFlags: Record<Key, number> = { Shift: 0x20000, Control: 0x40000, Alt: 0x80000, Meta: 0x100000 };
/** The keys of the main block, whose characters depend on the layout. */
const printingCodes = Array.from({ length: 0x33 }, (_, code) => code);
const asIfFromHardware = 0;

const characterOf = (code: number): string =>
  owning(quartz.CGEventCreateKeyboardEvent(null, code, true), (event) => {
    const out = Buffer.alloc(8);
    quartz.CGEventSetFlags(event, 0);
    return out.toString(
      'utf16le',
      0,
      2 * written((length) => quartz.CGEventKeyboardGetUnicodeString(event, 4, length, out)),
    );
  });

/** By the layout and not by position: the key that is A on one keyboard is Q on another, and Command-Q quits. */
function codeOf(key: Key): number {
  const code =
    codesByName[key] ?? printingCodes.find((candidate) => characterOf(candidate).toLowerCase() === key);
  if (code === undefined) throw new Refused(`This Mac's keyboard layout has no key "${key}".`);
  return code;
}

function post(code: number, down: boolean, flags: number, text?: string): void {
  owning(quartz.CGEventCreateKeyboardEvent(null, code, down), (event) => {
    quartz.CGEventSetFlags(event, flags);
    if (text) quartz.CGEventKeyboardSetUnicodeString(event, text.length, wide(text));
    quartz.CGEventPost(asIfFromHardware, event);
  });
}

export function createKeyboard() {
  let flags = 0;
  return {
    key(key: Key, down: boolean): void {
      const flag = modifierFlags[key] ?? 0;
      flags = down ? flags | flag : flags & ~flag;
      post(codeOf(key), down, flags);
    },
    /** The event carries the character itself, so the layout and Caps Lock play no part. */
    character(character: string): void {
      const key = keysInText[character];
      for (const down of [true, false]) post(key ? codeOf(key) : 0, down, 0, key ? undefined : character);
    },
  };
}

const isDown = (code: number): boolean => quartz.CGEventSourceKeyState(hardware, code);
const buttonOrder: Button[] = ['left', 'right', 'middle', 'back', 'forward'];

export const heldInput = (): { keys: string[]; buttons: Button[] } => ({
  keys: [
    ...Object.entries(codesByName).flatMap(([name, code]) => (isDown(code) ? [name] : [])),
    ...printingCodes
      .filter((code) => isDown(code) && !Object.values(codesByName).includes(code))
      .map(() => 'Unidentified'),
  ],
  buttons: buttonOrder.filter((_, number) => quartz.CGEventSourceButtonState(hardware, number)),
});
