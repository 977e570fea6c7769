import { type Key, Modifier, namedKeys } from '../../../artifacts-schema/input.ts';

/** A model wrote something that cannot be carried out. The message tells it why. */
export class Untranslatable extends Error {}

// Anthropic's models use xdotool's names, OpenAI's capitals, and Google's the browser's.
const aliases: Record<Key, string> = {
  Control: 'ctrl controll controlr controlleft controlright',
  Alt: 'option altl altr altleft',
  Shift: 'shiftl shiftr shiftleft shiftright',
  Meta: 'super superl superr cmd command win windows metal',
  Enter: 'return kpenter',
  Escape: 'esc',
  Delete: 'del',
  Insert: 'ins',
  PageUp: 'prior pgup',
  PageDown: 'next pgdn',
  ArrowLeft: 'left',
  ArrowRight: 'right',
  ArrowUp: 'up',
  ArrowDown: 'down',
  ContextMenu: 'menu apps',
  PrintScreen: 'print',
  '+': 'plus',
  '-': 'minus',
  '=': 'equal',
  ',': 'comma',
  '.': 'period',
  '/': 'slash',
  '\\': 'backslash',
  ';': 'semicolon',
  "'": 'apostrophe',
  '`': 'grave',
  '[': 'bracketleft',
  ']': 'bracketright',
};

const keysByName = new Map([
  ...namedKeys.map((key) => [key.toLowerCase(), key] as const),
  ...Object.entries(aliases).flatMap(([key, names]) => names.split(' ').map((name) => [name, key] as const)),
]);

function keyNamed(name: string): Key {
  if (/^.$/u.test(name)) return name === ' ' ? 'Space' : name.toLowerCase();
  const key = keysByName.get(name.toLowerCase().replace(/[\s_]/g, ''));
  if (!key) throw new Untranslatable(`"${name}" is not a key`);
  return key;
}

/** `ctrl++` is Control and the plus key. */
export const namesIn = (combination = ''): string[] => combination.match(/[^+]+|(?<=^|\+)\+$/g) ?? [];

export function modifiersNamed(names: string[] | null = []): Modifier[] | undefined {
  const modifiers = (names ?? []).map((name) => {
    const { data } = Modifier.safeParse(keyNamed(name));
    if (!data) throw new Untranslatable(`"${name}" is not a modifier, so it cannot be held`);
    return data;
  });
  return modifiers.length > 0 ? [...new Set(modifiers)] : undefined;
}

/** The last key is pressed while the others are held. */
export function chordOf(names: string[]): { kind: 'key'; key: Key; modifiers?: Modifier[] } {
  const last = names.at(-1);
  if (last === undefined) throw new Untranslatable('no key is named');
  return { kind: 'key', key: keyNamed(last), modifiers: modifiersNamed(names.slice(0, -1)) };
}
