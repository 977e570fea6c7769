import { setTimeout as delay } from 'node:timers/promises';
import type { Point } from '../../artifacts-schema/geometry.ts';
import type { InputEvent } from '../../artifacts-schema/input.ts';
import type { Undo } from '../desktop.ts';

export type IdleCounters = {
  /** How long ago a key last went down, from any source. */
  keyboardMs: () => number;
  pointerMs: () => number;
  keysDown: () => string[];
  pointer: () => Promise<Point>;
};

/** Our own event reaches the counters up to this long after we post it, so a person's is hidden for as long. */
const blindMs = 10;
/** Leaves the counters a gap after each character in which a person can be seen. */
const characterMs = 25;
const pollMs = 4;
/** Two readings of one event differ by less. */
const jitterMs = 2;
const functionKey = /^F\d/;

/** Tells a person's input from ours by time alone: it is theirs if it came after our last. */
export class IdleWatch {
  readonly #counters: IdleCounters;
  readonly #listeners = new Set<(event: InputEvent, timeMs: number) => void>();
  readonly #seen = { keyboardMs: 0, pointerMs: 0 };
  readonly #pressed = new Set<string>();
  #sentAt = -Infinity;
  #sending = false;
  #keysDown: string[] = [];

  constructor(counters: IdleCounters) {
    this.#counters = counters;
  }

  listen(listener: (event: InputEvent, timeMs: number) => void): Undo {
    if (this.#listeners.size === 0) {
      this.#seen.keyboardMs = this.#seen.pointerMs = performance.now();
      this.#keysDown = this.#counters.keysDown();
      this.#pressed.clear();
    }
    this.#listeners.add(listener);
    const timer = setInterval(() => void this.#look(), pollMs);
    return () => {
      clearInterval(timer);
      this.#listeners.delete(listener);
    };
  }

  /** Looks first, because our event will cover whatever came before it. */
  async send(event: () => unknown, key?: string): Promise<void> {
    await this.#look();
    if (key) this.#pressed.add(key);
    this.#sending = true;
    try {
      await event();
    } finally {
      this.#sentAt = performance.now();
      this.#sending = false;
    }
  }

  async beforeCharacter(): Promise<void> {
    await delay(Math.max(0, this.#sentAt + characterMs - performance.now()));
    await this.#look();
  }

  #isNew(counter: 'keyboardMs' | 'pointerMs'): boolean {
    // The clock is read first, so that a stall in between makes an event seem older, and never newer.
    const at = performance.now() - this.#counters[counter]();
    const isNew = at > this.#seen[counter] + jitterMs && at > this.#sentAt + blindMs;
    if (isNew) this.#seen[counter] = performance.now();
    return isNew;
  }

  async #look(): Promise<void> {
    if (this.#sending || this.#listeners.size === 0) return;
    const before = this.#keysDown;
    this.#keysDown = this.#counters.keysDown();
    const key = this.#keysDown.find((name) => !before.includes(name) && !this.#pressed.has(name));
    // A key that we never press needs no clock to tell whose it is, and the stop key must not be missed.
    if (this.#isNew('keyboardMs') || (key && functionKey.test(key)))
      this.#report({ kind: 'key', down: true, key: key ?? 'Unidentified', code: 0, modifiers: [] });
    if (this.#isNew('pointerMs')) this.#report({ kind: 'move', at: await this.#counters.pointer() });
  }

  #report(event: InputEvent): void {
    for (const listener of this.#listeners) listener(event, Date.now());
  }
}
