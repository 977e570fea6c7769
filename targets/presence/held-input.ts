import { closeSync, existsSync, openSync, readFileSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import type { Button, Key } from '../../artifacts-schema/input.ts';
import { HeldInput } from '../../artifacts-schema/presence.ts';
import type { Desktop, Input } from '../desktop.ts';

// Each record overwrites the last in one write, so a kill cannot leave half of one.
const recordLength = 1024;
const ledgerIn = (folder: string) => join(folder, 'held.json');

/** Presses and releases, keeping on disk what is down, so that it can be released if this process is killed. */
export class Holds {
  readonly #keys = new Set<Key>();
  readonly #buttons = new Set<Button>();
  readonly #input: Input;
  readonly #path: string;
  #file: number | undefined;

  constructor(input: Input, folder: string) {
    this.#input = input;
    this.#path = ledgerIn(folder);
    this.#file = openSync(this.#path, 'w', 0o600);
    this.#save();
  }

  get dragging(): boolean {
    return this.#buttons.size > 0;
  }

  key(key: Key, down: boolean): Promise<void> {
    return this.#set(this.#keys, key, down, () => this.#input.key(key, down));
  }

  button(button: Button, down: boolean): Promise<void> {
    return this.#set(this.#buttons, button, down, () => this.#input.button(button, down));
  }

  /** Buttons go first, so that a drag ends as the kind of drag that it was. One failure does not keep the rest down. */
  async releaseAll(): Promise<void> {
    for (const button of [...this.#buttons].toReversed()) await this.button(button, false).catch(() => {});
    for (const key of [...this.#keys].toReversed()) await this.key(key, false).catch(() => {});
  }

  async close(): Promise<void> {
    await this.releaseAll();
    if (this.#file === undefined) return;
    closeSync(this.#file);
    this.#file = undefined;
    rmSync(this.#path, { force: true });
  }

  async #set<T>(held: Set<T>, item: T, down: boolean, send: () => Promise<void>): Promise<void> {
    if (down) {
      held.add(item);
      this.#save();
      await send();
    } else if (held.delete(item)) {
      await send();
      this.#save();
    }
  }

  #save(): void {
    if (this.#file === undefined) return;
    const held = { keys: [...this.#keys], buttons: [...this.#buttons] };
    const record: HeldInput = { format: 'reprise.held-input', version: 1, ...held };
    writeSync(this.#file, JSON.stringify(record).padEnd(recordLength), 0);
  }
}

function readLedger(path: string): Pick<HeldInput, 'keys' | 'buttons'> {
  try {
    return HeldInput.parse(JSON.parse(readFileSync(path, 'utf8')));
  } catch {
    // Only a crash of the machine damages it, and no key stays down through that.
    return { keys: [], buttons: [] };
  }
}

/** Cleans up after an agent that died while driving, if one did. The caller must hold the desktop's claim. */
export async function releaseLeftovers(desktop: Desktop, folder: string): Promise<void> {
  const path = ledgerIn(folder);
  if (!existsSync(path)) return;
  const { keys, buttons } = readLedger(path);
  await desktop.releaseLeftovers({ keys, buttons });
  rmSync(path, { force: true });
}
