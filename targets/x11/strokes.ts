import { keysymAt, groupCountOf, modifierMasks, type Keymap } from './keymap.ts';
import { characterOf, isKeypad, keyNameOf, keysymOf } from './keysyms.ts';

/** How to make one symbol: in this layout group, hold these keycodes and press that one. */
export type Stroke = { group: number; held: number[]; keycode: number };

/** Toolkits take keycode 8 for no key at all. */
const firstUsableKeycode = 9;

function modifierKey(keymap: Keymap, name: string, group: number) {
  const found = [...keymap.modifiers].find(
    ([keycode]) => keysymAt(keymap, keymap.keys.get(keycode), group, 0) === keysymOf(name),
  );
  return found && { held: [found[0]], mask: found[1] };
}

/** The plainest first. */
function chordsOf(keymap: Keymap, group: number) {
  const shift = modifierKey(keymap, 'Shift', group);
  const third = modifierKey(keymap, 'AltGraph', group);
  const both = shift && third && { held: [...shift.held, ...third.held], mask: shift.mask | third.mask };
  return [{ held: [], mask: 0 }, shift, third, both].filter((chord) => chord !== undefined);
}

function symbolOf(keysym: number): string | undefined {
  const name = keyNameOf(keysym);
  if (name) return keysym === keysymOf(name) ? name : undefined;
  return isKeypad(keysym) ? undefined : characterOf(keysym);
}

function strokesInGroup(keymap: Keymap, group: number): Map<string, Stroke> {
  const strokes = new Map<string, Stroke>();
  const keys = [...keymap.keys].filter(([keycode]) => keycode >= firstUsableKeycode);
  // Keys past these are exotic, such as a calculator's brackets, and some applications ignore them.
  const isOrdinary = ([keycode]: [number, unknown]) => keycode <= 135;
  for (const candidates of [keys.filter(isOrdinary), keys.filter((key) => !isOrdinary(key))]) {
    for (const { held, mask } of chordsOf(keymap, group)) {
      for (const [keycode, key] of candidates) {
        const symbol = symbolOf(keysymAt(keymap, key, group, mask));
        const heedsNumLock = symbol !== symbolOf(keysymAt(keymap, key, group, mask | modifierMasks.NumLock));
        if (symbol && !heedsNumLock && !strokes.has(symbol)) strokes.set(symbol, { group, held, keycode });
      }
    }
  }
  return strokes;
}

const tables = new WeakMap<Keymap, Map<string, Stroke>[]>();

/** `symbol` is a key's name or a character. Caps Lock must be off. The `preferred` group is tried first. */
export function strokeFor(keymap: Keymap, symbol: string, preferred: number): Stroke | undefined {
  let groups = tables.get(keymap);
  if (!groups) {
    const length = Math.max(...keymap.keys.values().map(groupCountOf));
    groups = Array.from({ length }, (_, group) => strokesInGroup(keymap, group));
    tables.set(keymap, groups);
  }
  return groups[preferred]?.get(symbol) ?? groups.find((strokes) => strokes.has(symbol))?.get(symbol);
}

export const spareKeycodes = ({ keys, modifiers }: Keymap): number[] =>
  [...keys]
    .filter(
      ([keycode, { keysyms }]) =>
        keycode >= firstUsableKeycode && !modifiers.has(keycode) && !keysyms.some(Boolean),
    )
    .map(([keycode]) => keycode);
