import { longs, type Connection } from './connection.ts';
import {
  changeKeys,
  coreKeyboard,
  modifierMasks,
  noSymbols,
  standardTypes,
  type KeySymbols,
} from './keymap.ts';
import { readNumbers } from './properties.ts';

export type Locks = { lockedMods: number; lockedGroup: number };

const note = '_REPRISE_KEYBOARD_LOAN';
const cardinal = 6;
const locksThatChangeText = 0xff & ~modifierMasks.NumLock;

export async function readLocks(x: Connection): Promise<Locks> {
  const xkb = await x.extension('xkb');
  return x.call<Locks>((done) => xkb.GetState(coreKeyboard, done));
}

/**
 * What typing changes of the keyboard: its locks, its group and its spare keys. Each change is first noted on the
 * root window, so that another process can give them back if this one is killed.
 */
export class KeyboardLoan {
  readonly #x: Connection;
  readonly #device: number;
  readonly #original: Locks;
  readonly #bound = new Set<number>();
  #current: Locks;
  #isNoted = false;

  constructor(x: Connection, device: number, original: Locks) {
    this.#x = x;
    this.#device = device;
    this.#original = this.#current = original;
  }

  static async abandoned(x: Connection, device: number): Promise<KeyboardLoan | undefined> {
    const [lockedMods, lockedGroup, ...bound] = await readNumbers(x, x.root, note);
    if (lockedMods === undefined || lockedGroup === undefined) return undefined;
    const loan = new KeyboardLoan(x, device, { lockedMods, lockedGroup });
    loan.#isNoted = true;
    for (const keycode of bound) loan.#bound.add(keycode);
    return loan;
  }

  get group(): number {
    return this.#current.lockedGroup;
  }

  get boundKeycodes(): number[] {
    return [...this.#bound];
  }

  async #writeNote(): Promise<void> {
    const { lockedMods, lockedGroup } = this.#original;
    this.#isNoted = true;
    this.#x.client.ChangeProperty(
      0,
      this.#x.root,
      await this.#x.atom(note),
      cardinal,
      32,
      longs(lockedMods, lockedGroup, ...this.#bound),
    );
  }

  async #lock(locks: Locks): Promise<void> {
    this.#current = locks;
    const xkb = await this.#x.extension('xkb');
    xkb.LatchLockState(
      coreKeyboard,
      locksThatChangeText,
      locks.lockedMods & locksThatChangeText,
      true,
      locks.lockedGroup,
      0,
      0,
      false,
      0,
    );
  }

  /** Switches to a layout group, with Caps Lock and its like off. */
  async unlockIn(group: number): Promise<void> {
    if (group === this.group && (this.#current.lockedMods & locksThatChangeText) === 0) return;
    await this.#writeNote();
    await this.#lock({ lockedMods: 0, lockedGroup: group });
  }

  /** Gives each keycode a plain and a shifted keysym, on our own device alone. */
  async bind(bindings: Map<number, [number, number]>): Promise<void> {
    const changes = new Map<number, KeySymbols>(this.boundKeycodes.map((keycode) => [keycode, noSymbols]));
    for (const [keycode, keysyms] of bindings) {
      this.#bound.add(keycode);
      changes.set(keycode, { types: [standardTypes.twoLevel, 0, 0, 0], groupInfo: 1, width: 2, keysyms });
    }
    await this.#writeNote();
    await changeKeys(this.#x, this.#device, changes);
  }

  async giveBack(): Promise<void> {
    if (!this.#isNoted) return;
    if (this.#bound.size > 0) await this.bind(new Map());
    await this.#lock(this.#original);
    this.#x.client.DeleteProperty(this.#x.root, await this.#x.atom(note));
    await this.#x.sync();
  }
}
