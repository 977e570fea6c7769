import { type Button, type KeyEvent, Modifier } from '../../artifacts-schema/input.ts';
import { physical } from './input.ts';
import { codesByName, layoutOf, scanCodeOf, virtualKeys } from './keys.ts';
import { user32 } from './win32.ts';

type Printed = Pick<KeyEvent, 'text' | 'dead'>;

const rightMeta = 0x5c;
const unicodePacket = 0xe7;
/** The press of Control that Windows makes up before each press of AltGr. */
const madeUpControlScan = 0x21d;

// prettier-ignore
const namesByCode = new Map<number, string>([
  ...[...codesByName].map(([name, code]) => [code, name] as const),
  [0xa0, 'Shift'], [0xa1, 'Shift'], [0xa2, 'Control'], [0xa3, 'Control'], [0xa4, 'Alt'], [0xa5, 'Alt'], [rightMeta, 'Meta'],
]);

/** Windows names a dead key by the accent standing alone. Most of those decompose into a space and the mark. */
// prettier-ignore
const marksByAccent: Record<string, string> = {
  '`': '\u0300', "'": '\u0301', '^': '\u0302', '~': '\u0303', '"': '\u0308', '°': '\u030a', 'ˇ': '\u030c',
};
const markOf = (accent: string): string => marksByAccent[accent] ?? accent.normalize('NFKD').trimStart();

const levels = { shift: 1, altGraph: 2, capsLock: 4 };
const levelCount = 8;

function translate(code: number, level: number, layout: number): Printed {
  const leaveDeadKeysAlone = 4;
  const state = new Uint8Array(256);
  if (level & levels.shift) state[virtualKeys.Shift] = 0x80;
  if (level & levels.altGraph) state[virtualKeys.Control] = state[virtualKeys.Alt] = 0x80;
  if (level & levels.capsLock) state[virtualKeys.CapsLock] = 1;
  const out = Buffer.alloc(16);
  const count = user32.ToUnicodeEx(code, scanCodeOf(code, layout), state, out, 8, leaveDeadKeysAlone, layout);
  const text = out.toString('utf16le', 0, 2 * Math.abs(count));
  if (count < 0) return { dead: markOf(text) };
  return /^\P{Cc}+$/u.test(text) ? { text } : {};
}

const tables = new Map<number, Printed[][]>();

/**
 * What every key prints at every level. It is worked out ahead, because while a dead key is waiting Windows
 * answers with the accent already applied.
 */
export function currentTable(): Printed[][] {
  const layout = layoutOf(user32.GetForegroundWindow());
  const table =
    tables.get(layout) ??
    Array.from({ length: 0xe3 }, (_, code) =>
      scanCodeOf(code, layout)
        ? Array.from({ length: levelCount }, (_, level) => translate(code, level, layout))
        : [],
    );
  if (table[virtualKeys.Space]?.[0]?.text === ' ') tables.set(layout, table);
  return table;
}

const isDown = (code: number): boolean => user32.GetAsyncKeyState(code) < 0;

/** A hook runs before Windows notes its event, so these are the ones held just before. */
export const heldModifiers = (): Modifier[] =>
  Modifier.options.filter((name) => isDown(virtualKeys[name]) || (name === 'Meta' && isDown(rightMeta)));

function nameOf(code: number, plain: Printed | undefined): string {
  const isLetterOrDigit = /[A-Z\d]/.test(String.fromCharCode(code));
  const character = isLetterOrDigit ? String.fromCharCode(code) : plain?.text;
  return namesByCode.get(code) ?? (character?.length === 1 ? character.toLowerCase() : 'Unidentified');
}

const buttonCodes: [Button, number][] = [
  ['left', 1],
  ['right', 2],
  ['middle', 4],
  ['back', 5],
  ['forward', 6],
];

export function heldInput(): { keys: string[]; buttons: Button[] } {
  // The keys of input methods have no name and print nothing, and Windows can leave them down for good.
  const names = currentTable().flatMap(([plain], code) =>
    (namesByCode.has(code) || (plain?.text ?? plain?.dead)) && isDown(code) ? [nameOf(code, plain)] : [],
  );
  const buttons = buttonCodes.filter(([, code]) => isDown(code)).map(([button]) => physical(button));
  return { keys: [...new Set(names)], buttons };
}

let altGraphComing = false;
let leadSurrogate = '';

/** A character that an on-screen keyboard or a remote-control program sent as such, half a pair at a time. */
function packetEvent(unit: number, down: boolean): KeyEvent | undefined {
  const text = leadSurrogate + String.fromCharCode(unit);
  if (down) leadSurrogate = text.isWellFormed() ? '' : String.fromCharCode(unit);
  if (leadSurrogate) return undefined;
  return {
    kind: 'key',
    down,
    key: 'Unidentified',
    code: unicodePacket,
    modifiers: [],
    ...(down && { text }),
  };
}

/** Nothing for an event that is only part of another. */
export function keyEvent(code: number, scan: number, down: boolean): KeyEvent | undefined {
  if (code === unicodePacket) return packetEvent(scan, down);
  const isAltGraph = altGraphComing && code === virtualKeys.AltGraph;
  altGraphComing = scan === madeUpControlScan;
  if (altGraphComing) return undefined;

  const held = heldModifiers();
  const row = currentTable()[code] ?? [];
  const choosesCharacter = held.includes('Control') && held.includes('Alt');
  const level =
    (held.includes('Shift') ? levels.shift : 0) |
    (choosesCharacter ? levels.altGraph : 0) |
    (user32.GetKeyState(virtualKeys.CapsLock) & 1 ? levels.capsLock : 0);
  const printed = row[level] ?? {};
  const usedAltGraph = choosesCharacter && (isDown(virtualKeys.AltGraph) || (printed.text ?? printed.dead));
  const modifiers = usedAltGraph ? held.filter((name) => name !== 'Control' && name !== 'Alt') : held;
  const prints = down && modifiers.every((name) => name === 'Shift');
  const key = isAltGraph ? 'AltGraph' : nameOf(code, row[0]);
  return { kind: 'key', down, key, code, modifiers, ...(prints && printed) };
}
