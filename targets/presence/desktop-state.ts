import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { InputEvent } from '../../artifacts-schema/input.ts';
import { Pause } from '../../artifacts-schema/presence.ts';
import { sha256 } from '../wire/build.ts';

const pauseHeader = { format: 'reprise.pause', version: 1 } as const;
const unreadablePause: Pause = {
  ...pauseHeader,
  id: 'unreadable',
  message: 'The record of a pause on this desktop cannot be read, so it counts as paused.',
  input: [],
};

/** A token may be any text, so files are named by its digest. */
export const leaseId = (token: string): string => sha256(token).slice(0, 32);

function readIfPresent(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, 'utf8') : undefined;
}

function replace(path: string, text: string): void {
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, text, { mode: 0o600 });
  renameSync(draft, path);
}

/** What all agents on one desktop share. Synchronous, so that no input can slip in between a read and its use. */
export class DesktopState {
  readonly #pause: string;
  readonly #driver: string;
  readonly #leases: string;

  constructor(folder: string) {
    this.#pause = join(folder, 'pause.json');
    this.#leases = join(folder, 'leases');
    this.#driver = join(this.#leases, 'driver');
    mkdirSync(this.#leases, { recursive: true, mode: 0o700 });
  }

  pause(): Pause | undefined {
    try {
      const text = readIfPresent(this.#pause);
      return text === undefined ? undefined : Pause.parse(JSON.parse(text));
    } catch {
      // A resume may have removed it while it was being read.
      return existsSync(this.#pause) ? unreadablePause : undefined;
    }
  }

  /** A pause that is already there stands. */
  beginPause(message: string, input: InputEvent[]): Pause {
    const standing = this.pause();
    if (standing) return standing;
    const pause = { ...pauseHeader, id: randomUUID(), message, input };
    replace(this.#pause, JSON.stringify(pause));
    return pause;
  }

  endPause(id: string): boolean {
    if (this.pause()?.id !== id) return false;
    rmSync(this.#pause, { force: true, recursive: true });
    return true;
  }

  /** The id of the last lease to have acquired the desktop and not released it. */
  driver(): string | undefined {
    return readIfPresent(this.#driver);
  }

  setDriver(lease: string): void {
    replace(this.#driver, lease);
  }

  isStopped(lease: string): boolean {
    return existsSync(this.#noteOn(lease, 'stopped'));
  }

  stop(lease: string): void {
    replace(this.#noteOn(lease, 'stopped'), '');
  }

  selectedMonitor(lease: string): string | undefined {
    return readIfPresent(this.#noteOn(lease, 'monitor'));
  }

  selectMonitor(lease: string, name: string): void {
    replace(this.#noteOn(lease, 'monitor'), name);
  }

  /** A stop is kept: a late retry may still bring the token. */
  forget(lease: string): void {
    if (this.driver() === lease) rmSync(this.#driver, { force: true });
    rmSync(this.#noteOn(lease, 'monitor'), { force: true });
  }

  #noteOn(lease: string, kind: 'stopped' | 'monitor'): string {
    return join(this.#leases, `${lease}.${kind}`);
  }
}
