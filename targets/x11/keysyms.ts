import keysyms from 'x11/lib/keysyms.js';
import type { Key } from '../../artifacts-schema/input.ts';

const unicodeBase = 0x100_0000;

const codeOf = (name: string): number => (keysyms[`XK_${name}`] || undefined)?.code ?? 0;

/** The first keysym is the one that we press. */
const keysymNames: Record<Key, string> = {
  Control: 'Control_L Control_R',
  Alt: 'Alt_L Alt_R Meta_L Meta_R',
  Shift: 'Shift_L Shift_R',
  Meta: 'Super_L Super_R Hyper_L Hyper_R',
  AltGraph: 'ISO_Level3_Shift Mode_switch ISO_Level5_Shift',
  CapsLock: 'Caps_Lock Shift_Lock',
  NumLock: 'Num_Lock',
  ScrollLock: 'Scroll_Lock',
  Compose: 'Multi_key',
  ContextMenu: 'Menu',
  PrintScreen: 'Print',
  Pause: 'Pause',
  Enter: 'Return KP_Enter Linefeed',
  Tab: 'Tab ISO_Left_Tab KP_Tab',
  Space: 'space KP_Space',
  Escape: 'Escape',
  Backspace: 'BackSpace',
  Delete: 'Delete KP_Delete',
  Insert: 'Insert KP_Insert',
  Home: 'Home KP_Home',
  End: 'End KP_End',
  PageUp: 'Prior KP_Prior',
  PageDown: 'Next KP_Next',
  ArrowLeft: 'Left KP_Left',
  ArrowRight: 'Right KP_Right',
  ArrowUp: 'Up KP_Up',
  ArrowDown: 'Down KP_Down',
  ...Object.fromEntries(Array.from({ length: 24 }, (_, index) => [`F${index + 1}`, `F${index + 1}`])),
};

const keysymsByKey = new Map(
  Object.entries(keysymNames).map(([key, names]) => [key, names.split(' ').map(codeOf)]),
);
const keysByKeysym = new Map([...keysymsByKey].flatMap(([key, codes]) => codes.map((code) => [code, key])));

const combiningMarks = {
  grave: 0x300,
  acute: 0x301,
  circumflex: 0x302,
  tilde: 0x303,
  macron: 0x304,
  breve: 0x306,
  abovedot: 0x307,
  diaeresis: 0x308,
  hook: 0x309,
  abovering: 0x30a,
  doubleacute: 0x30b,
  caron: 0x30c,
  doublegrave: 0x30f,
  invertedbreve: 0x311,
  abovecomma: 0x313,
  abovereversedcomma: 0x314,
  horn: 0x31b,
  belowdot: 0x323,
  belowdiaeresis: 0x324,
  belowring: 0x325,
  belowcomma: 0x326,
  cedilla: 0x327,
  ogonek: 0x328,
  belowcircumflex: 0x32d,
  belowbreve: 0x32e,
  belowtilde: 0x330,
  belowmacron: 0x331,
  stroke: 0x338,
  iota: 0x345,
  voiced_sound: 0x3099,
  semivoiced_sound: 0x309a,
};
const marksByKeysym = new Map(
  Object.entries(combiningMarks).map(([name, mark]) => [codeOf(`dead_${name}`), String.fromCodePoint(mark)]),
);

/** Keysyms older than Unicode, whose descriptions begin with their character in brackets. */
const legacyCharacters = new Map(
  Object.values(keysyms).flatMap((keysym) => {
    const character = keysym && /^\((.)\) /u.exec(keysym.description ?? '')?.[1];
    return keysym && character ? [[keysym.code, character] as const] : [];
  }),
);

export const isKeypad = (keysym: number): boolean =>
  keysym >= codeOf('KP_Space') && keysym <= codeOf('KP_Equal');
const isLatin1 = (code: number) => (code >= 0x20 && code < 0x7f) || (code >= 0xa0 && code <= 0xff);

export function characterOf(keysym: number): string | undefined {
  if (isLatin1(keysym)) return String.fromCodePoint(keysym);
  if (keysym >= unicodeBase + 0x20 && keysym <= unicodeBase + 0x10_ffff)
    return String.fromCodePoint(keysym - unicodeBase);
  // The keypad's printing keysyms are ASCII with high bits set.
  if (isKeypad(keysym) && keysym >= codeOf('KP_Multiply')) return String.fromCodePoint(keysym & 0x7f);
  return legacyCharacters.get(keysym);
}

/** `key` is a key's name or any one character. */
export function keysymOf(key: string): number {
  const point = key.codePointAt(0) ?? 0;
  return keysymsByKey.get(key)?.[0] ?? (isLatin1(point) ? point : unicodeBase + point);
}

export const keyNameOf = (keysym: number): Key | undefined => keysByKeysym.get(keysym);
export const deadMarkOf = (keysym: number): string | undefined => marksByKeysym.get(keysym);

/** Nothing where the other case is not one character, as for ß. */
export function inCase(keysym: number, change: 'toLowerCase' | 'toUpperCase'): number {
  const character = characterOf(keysym);
  const changed = character?.[change]();
  return changed && changed !== character && /^.$/u.test(changed) ? keysymOf(changed) : keysym;
}

export const hasUnicodeKeysym = (keysym: number): boolean => keysym >= unicodeBase;
