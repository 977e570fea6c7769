import { Modifier, type KeyEvent } from '../../artifacts-schema/input.ts';
import { groupCountOf, keysymAt, modifierMasks, type Keymap, type KeySymbols } from './keymap.ts';
import { characterOf, deadMarkOf, isKeypad, keyNameOf } from './keysyms.ts';

/** The rows of a US keyboard by their first keycode. Shortcuts under a non-Latin layout go by these. */
const usRows = { 10: '1234567890-=', 24: 'qwertyuiop[]', 38: "asdfghjkl;'`", 51: '\\zxcvbnm,./' };
const usKeys = new Map(
  Object.entries(usRows).flatMap(([first, row]) =>
    Array.from(row, (key, index) => [Number(first) + index, key] as const),
  ),
);

const isLatin = (character: string | undefined) => /^[ -\xff\p{Script=Latin}]$/u.test(character ?? '');
const groupIn = (state: number) => (state >> 13) & 3;

export const modifiersIn = (state: number): Modifier[] =>
  Modifier.options.filter((name) => state & modifierMasks[name]);

function shortcutName(keymap: Keymap, code: number, key: KeySymbols | undefined, state: number): string {
  const pressed = keysymAt(keymap, key, groupIn(state), state & 0xff);
  const plain = isKeypad(pressed) ? pressed : keysymAt(keymap, key, groupIn(state), 0);
  const named = keyNameOf(plain);
  const character = characterOf(plain);
  if (named || !character) return named ?? 'Unidentified';
  const inGroups = Array.from({ length: key ? groupCountOf(key) : 0 }, (_, group) =>
    characterOf(keysymAt(keymap, key, group, 0)),
  );
  const name = [character, ...inGroups].find(isLatin) ?? usKeys.get(code) ?? character;
  return /^.$/u.test(name.toLowerCase()) ? name.toLowerCase() : name;
}

/** `state` is that of a core event: modifiers in the low byte, and the layout group in bits 13 and 14. */
export function meaningOf(
  keymap: Keymap,
  code: number,
  state: number,
  key = keymap.keys.get(code),
): Pick<KeyEvent, 'key' | 'text' | 'dead'> {
  const name = shortcutName(keymap, code, key, state);
  if (modifiersIn(state).some((modifier) => modifier !== 'Shift')) return { key: name };
  const keysym = keysymAt(keymap, key, groupIn(state), state & 0xff);
  const [text, dead] = [characterOf(keysym), deadMarkOf(keysym)];
  return { key: name, ...(text && { text }), ...(dead && { dead }) };
}
