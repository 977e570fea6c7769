import type { Connection } from './connection.ts';
import { inCase } from './keysyms.ts';

export const coreKeyboard = 0x100;
export const modifierMasks = { Shift: 1, Lock: 2, Control: 4, Alt: 8, NumLock: 16, Meta: 64 };

/** Which level of a key each combination of the modifiers in `mask` selects. */
type KeyType = { mask: number; entries: { modifiers: number; level: number; preserved: number }[] };

/** As XKB holds it: a type for each of four groups, then `width` keysyms for each group that the key has. */
export type KeySymbols = { types: number[]; groupInfo: number; width: number; keysyms: number[] };

export type Keymap = {
  types: KeyType[];
  keys: Map<number, KeySymbols>;
  /** The modifiers that a keycode sets. */
  modifiers: Map<number, number>;
};

const requests = { getMap: 8, setMap: 9 };
const parts = { types: 1, keysyms: 2, modifiers: 4 };
/** Every keymap begins with these types. */
export const standardTypes = { twoLevel: 1, alphabetic: 2 };

export const groupCountOf = ({ groupInfo }: KeySymbols): number => groupInfo & 0x0f;

function groupWithin(key: KeySymbols, group: number): number {
  const count = groupCountOf(key);
  if (group < count) return group;
  if (key.groupInfo & 0x40) return count - 1;
  const redirected = (key.groupInfo >> 4) & 3;
  if (key.groupInfo & 0x80) return redirected < count ? redirected : 0;
  return group % count;
}

/** What an application makes of a key, by the rules of the XKB protocol. Zero is no symbol. */
export function keysymAt(
  { types }: Keymap,
  key: KeySymbols | undefined,
  group: number,
  modifiers: number,
): number {
  if (!key || groupCountOf(key) === 0) return 0;
  const ownGroup = groupWithin(key, group);
  const { mask, entries } = types[key.types[ownGroup] ?? 0] ?? { mask: 0, entries: [] };
  const entry = entries.find((candidate) => candidate.modifiers === (modifiers & mask));
  const keysym = key.keysyms[ownGroup * key.width + (entry?.level ?? 0)] ?? 0;
  const unconsumed = modifiers & ~(mask & ~(entry?.preserved ?? 0));
  return unconsumed & modifierMasks.Lock ? inCase(keysym, 'toUpperCase') : keysym;
}

type Take = (length: number) => Buffer;
const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));

function readType(take: Take): KeyType {
  const [mask = 0, , , , , count = 0, hasPreserve] = take(8);
  const entries = times(count, () => take(8));
  const preserved = times(hasPreserve ? count : 0, () => take(4).readUInt8(0));
  return {
    mask,
    entries: entries.flatMap(([active, modifiers = 0, level = 0], index) =>
      active ? [{ modifiers, level, preserved: preserved[index] ?? 0 }] : [],
    ),
  };
}

function readSymbols(take: Take): KeySymbols {
  const header = take(8);
  return {
    types: [...header.subarray(0, 4)],
    groupInfo: header.readUInt8(4),
    width: header.readUInt8(5),
    keysyms: times(header.readUInt16LE(6), () => take(4).readUInt32LE(0)),
  };
}

export async function readKeymap(x: Connection, device: number): Promise<Keymap> {
  const request = Buffer.alloc(24);
  request.writeUInt16LE(device, 0);
  request.writeUInt16LE(parts.types | parts.keysyms | parts.modifiers, 2);
  const reply = await x.askRaw((await x.extension('xkb')).majorOpcode, requests.getMap, request);
  let offset = 32;
  const take: Take = (length) => reply.subarray(offset, (offset += length));
  return {
    types: times(reply.readUInt8(7), () => readType(take)),
    keys: new Map(times(reply.readUInt8(12), (index) => [reply.readUInt8(9) + index, readSymbols(take)])),
    modifiers: new Map(times(reply.readUInt8(25), () => [take(1).readUInt8(0), take(1).readUInt8(0)])),
  };
}

function packSymbols({ types, groupInfo, width, keysyms }: KeySymbols): Buffer {
  const bytes = Buffer.alloc(8 + 4 * keysyms.length);
  bytes.set([...types, groupInfo, width, keysyms.length]);
  keysyms.forEach((keysym, index) => bytes.writeUInt32LE(keysym, 8 + 4 * index));
  return bytes;
}

export const noSymbols: KeySymbols = { types: [0, 0, 0, 0], groupInfo: 0, width: 0, keysyms: [] };

/**
 * Changes some keys of one device. Every client reloads its keymap at each change, which takes a window manager
 * tens of milliseconds, so this is a single request that rewrites the keys between them as they are.
 */
export async function changeKeys(
  x: Connection,
  device: number,
  changes: Map<number, KeySymbols>,
): Promise<void> {
  const { keys } = await readKeymap(x, device);
  const first = Math.min(...changes.keys());
  const span = times(
    Math.max(...changes.keys()) - first + 1,
    (index) => changes.get(first + index) ?? keys.get(first + index) ?? noSymbols,
  );
  const header = Buffer.alloc(32);
  header.writeUInt16LE(device, 0);
  header.writeUInt16LE(parts.keysyms, 2);
  header.set([Math.min(...keys.keys()), Math.max(...keys.keys()), 0, 0, first, span.length], 6);
  header.writeUInt16LE(span.flatMap(({ keysyms }) => keysyms).length, 12);
  x.sendRaw(
    (await x.extension('xkb')).majorOpcode,
    requests.setMap,
    Buffer.concat([header, ...span.map(packSymbols)]),
  );
  await x.sync();
}

/** Reads a device's keymap again only after some keymap has changed. Sync first, so that the news has arrived. */
export async function watchKeymap(x: Connection, device: number): Promise<() => Promise<Keymap>> {
  const xkb = await x.extension('xkb');
  const newKeyboardOrMap = 3;
  const all = parts.types | parts.keysyms | parts.modifiers;
  xkb.SelectEvents(device, newKeyboardOrMap, 0, newKeyboardOrMap, all, all);
  let keymap: Promise<Keymap> | undefined;
  x.onEvent(({ code }) => {
    if (code === xkb.firstEvent) keymap = undefined;
  });
  return () => (keymap ??= readKeymap(x, device));
}

export async function deviceNamed(x: Connection, name: string): Promise<number> {
  const xinput = await x.extension('xinput');
  const devices = await x.call<{ deviceId: number; name: string }[]>((done) => xinput.XIQueryDevice(0, done));
  const device = devices.find((candidate) => candidate.name === name);
  if (!device) throw new Error(`The X server has no device called "${name}".`);
  return device.deviceId;
}
