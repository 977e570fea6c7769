import type { Extensions } from 'x11';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Key } from '../../artifacts-schema/input.ts';
import { eventCodes, type Connection } from './connection.ts';
import { KeyboardLoan, readLocks } from './keyboard-loan.ts';
import { deviceNamed, watchKeymap, type Keymap } from './keymap.ts';
import { keysymOf } from './keysyms.ts';
import { spareKeycodes, strokeFor, type Stroke } from './strokes.ts';

const keysOfCharacters: Record<string, Key> = { '\n': 'Enter', '\t': 'Tab', ' ': 'Space' };

function symbolsOf(text: string): string[] {
  const untypable = /(?![\n\t])[\p{Cc}\p{Cs}]/u.exec(text)?.[0].charCodeAt(0).toString(16).padStart(4, '0');
  if (untypable) throw new UsageError(`No key types U+${untypable.toUpperCase()}. Take it out of the text.`);
  return Array.from(text, (character) => keysOfCharacters[character] ?? character);
}

type Parts = {
  x: Connection;
  xtest: Extensions['xtest'];
  device: number;
  keymap: () => Promise<Keymap>;
  /** Resolves to whether the application with the focus has read every key sent so far. */
  keysRead: () => Promise<boolean>;
};

/** The XTEST keyboard. It has a keymap of its own, which applications follow from its first key on. */
export class Keyboard {
  readonly #parts: Parts;
  readonly #held = new Map<Key, Stroke>();
  #loan?: KeyboardLoan;
  #hasUnreadBoundKeys = false;

  static async open(x: Connection, keysRead: Parts['keysRead']): Promise<Keyboard> {
    const [xtest, device] = await Promise.all([
      x.extension('xtest'),
      deviceNamed(x, 'Virtual core XTEST keyboard'),
    ]);
    return new Keyboard({ x, xtest, device, keymap: await watchKeymap(x, device), keysRead });
  }

  private constructor(parts: Parts) {
    this.#parts = parts;
  }

  async type(text: string, beforeKey: () => Promise<void>): Promise<void> {
    const symbols = symbolsOf(text);
    try {
      for (const [index, symbol] of symbols.entries()) {
        const stroke = await this.#prepare(symbol, () => symbols.slice(index));
        await beforeKey();
        await this.#send(stroke, [true, false]);
      }
    } finally {
      await this.#settle();
    }
  }

  async key(key: Key, down: boolean): Promise<void> {
    if (down) {
      // A letter that has to be bound needs its capital too, for shortcuts with Shift.
      const stroke = await this.#prepare(key, () => (/^[a-z]$/.test(key) ? [key, key.toUpperCase()] : [key]));
      this.#held.set(key, stroke);
      return this.#send(stroke, [true]);
    }
    await this.#parts.x.sync();
    const stroke = this.#held.get(key) ?? strokeFor(await this.#parts.keymap(), key, 0);
    this.#held.delete(key);
    if (stroke) await this.#send(stroke, [false]);
    await this.#settle();
  }

  /** The server ignores the release of a key that this device does not hold, so a person's keys stay down. */
  async releaseAll(): Promise<void> {
    const { x, device } = this.#parts;
    const down = await keycodesDown(x);
    for (const keycode of down) await this.#send({ group: 0, held: [], keycode }, [false]);
    this.#held.clear();
    this.#loan ??= await KeyboardLoan.abandoned(x, device);
    await this.#settle();
  }

  /** Makes the keyboard ready for `symbol`. If it has to bind a key, it binds those of `upcoming` too. */
  async #prepare(symbol: string, upcoming: () => string[]): Promise<Stroke> {
    const { x, device, keymap } = this.#parts;
    const loan = (this.#loan ??= new KeyboardLoan(x, device, await readLocks(x)));
    if (!strokeFor(await keymap(), symbol, loan.group)) await this.#bind(loan, upcoming());
    const stroke = strokeFor(await keymap(), symbol, loan.group);
    if (!stroke) throw new Error('The keyboard layout lacks a character, and has no spare key to put it on.');
    if (/^.$/su.test(symbol) || stroke.group !== loan.group) await loan.unlockIn(stroke.group);
    return stroke;
  }

  async #bind(loan: KeyboardLoan, symbols: string[]): Promise<void> {
    if (!(await this.#boundKeysRead()))
      throw new Error('The application stopped reading what was being typed.');
    const keymap = await this.#parts.keymap();
    const keycodes = [...new Set([...loan.boundKeycodes, ...spareKeycodes(keymap)])];
    const needsKey = (symbol: string) => {
      const stroke = strokeFor(keymap, symbol, loan.group);
      return !stroke || keycodes.includes(stroke.keycode);
    };
    const keysyms = [...new Set(symbols)].filter(needsKey).map(keysymOf);
    const pairs = keycodes.flatMap((keycode, index) => {
      const [plain, shifted] = keysyms.slice(2 * index, 2 * index + 2);
      return plain ? [[keycode, [plain, shifted ?? plain]] satisfies [number, [number, number]]] : [];
    });
    if (pairs.length > 0) await loan.bind(new Map(pairs));
  }

  /** An application looks a key up when it gets round to it, so a binding must last until then. */
  async #boundKeysRead(): Promise<boolean> {
    if (!this.#hasUnreadBoundKeys) return true;
    this.#hasUnreadBoundKeys = false;
    return this.#parts.keysRead();
  }

  #send({ held, keycode }: Stroke, edges: boolean[]): Promise<void> {
    const { x, xtest } = this.#parts;
    // A whole stroke leaves in one write, so that not even a kill can split it.
    x.batch();
    for (const down of edges) {
      const keycodes = down ? [...held, keycode] : [keycode, ...held];
      for (const each of keycodes)
        xtest.FakeInput(down ? eventCodes.keyPress : eventCodes.keyRelease, each, 0, 0, 0, 0);
    }
    this.#hasUnreadBoundKeys ||= this.#loan?.boundKeycodes.includes(keycode) ?? false;
    return x.sync();
  }

  async #settle(): Promise<void> {
    const loan = this.#loan;
    if (!loan || this.#held.size > 0) return;
    this.#loan = undefined;
    await this.#boundKeysRead();
    await loan.giveBack();
  }
}

export async function keycodesDown(x: Connection): Promise<number[]> {
  const bits = await x.ask('QueryKeymap');
  return Array.from({ length: 256 }, (_, keycode) => keycode).filter(
    (keycode) => bits.readUInt8(keycode >> 3) & (1 << (keycode & 7)),
  );
}
