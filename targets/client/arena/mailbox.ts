import { PassThrough, Writable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { callbackify } from 'node:util';
import { messageOf } from '../../../artifacts-schema/errors.ts';
import type { Streams } from '../../wire/calls.ts';
import type { Guest } from './guest.ts';

const beatMs = 2000;
const doubtMs = 2500;
const silenceMs = 30_000;
const poll = { leastMs: 2, mostMs: 250, shareOfQuiet: 1 / 10 };
const endMark = 'e'.charCodeAt(0);

/**
 * The streams of an agent in a VM, as numbered files that the in-VM server moves. `guest.py` is the other end.
 * A letter is never sent again: any failure ends both streams, and the journal then says what was done.
 */
export class Mailbox {
  readonly streams: Streams;
  /** Resolves, with the reason, when nothing more will arrive. */
  readonly ended: Promise<string>;
  readonly #guest: Guest;
  readonly #folder: string;
  readonly #input = new PassThrough();
  #sent = 0;
  #taken = 0;
  #sending: Promise<void> = Promise.resolve();
  #isClosed = false;
  #fault?: string;
  #busyAt = performance.now();
  #nap = new AbortController();

  constructor(guest: Guest, folder: string) {
    this.#guest = guest;
    this.#folder = folder;
    const output = new Writable({
      writev: callbackify((chunks: { chunk: Buffer }[]) =>
        this.#send(Buffer.concat(chunks.map(({ chunk }) => chunk))),
      ),
    });
    this.streams = { input: this.#input, output };
    const beat = setInterval(() => void this.#send(Buffer.alloc(0)), beatMs);
    this.ended = this.#receive()
      .catch(messageOf)
      .finally(() => {
        clearInterval(beat);
        this.#input.end();
        void this.close();
      });
  }

  /** Closes the agent's input. The relay removes the mailbox once the agent has gone. */
  close(): Promise<void> {
    return this.#send(Buffer.alloc(0), true);
  }

  #send(data: Buffer, isLast = false): Promise<void> {
    if (this.#isClosed) return this.#sending;
    this.#isClosed = isLast;
    const upload = async () => {
      if (this.#fault !== undefined) return;
      const header = Buffer.alloc(9);
      header.writeUInt32BE(data.length, 0);
      header.writeUInt32BE(this.#taken, 4);
      header.writeUInt8(Number(isLast), 8);
      await this.#guest.server.upload(this.#path(`in-${this.#sent++}`), Buffer.concat([header, data]));
      if (data.length === 0 && !isLast) return;
      this.#busyAt = performance.now();
      this.#nap.abort();
    };
    return (this.#sending = this.#sending.then(upload).catch((error: unknown) => {
      this.#fault = messageOf(error);
    }));
  }

  async #receive(): Promise<string> {
    const { server } = this.#guest;
    for (let heardAt = performance.now(); this.#fault === undefined;) {
      this.#nap = new AbortController();
      const askedAt = performance.now();
      const letter = await server.download(this.#path(`out-${this.#taken}`));
      if (letter) {
        this.#taken += 1;
        heardAt = performance.now();
        if (letter[0] === endMark) return letter.toString('utf8', 1).trim();
        if (letter.length > 1) this.#busyAt = heardAt;
        this.#input.write(letter.subarray(1));
      } else if (askedAt - heardAt > silenceMs) return 'It fell silent.';
      else if (
        (this.#isClosed || askedAt - heardAt > doubtMs) &&
        !(await server.download(this.#path('open')))
      )
        return 'Its mailbox has gone, as when the VM is reverted.';
      else await this.#rest();
    }
    return this.#fault;
  }

  /** The server cannot push, so it is asked often just after a call, and seldom when nothing is going on. */
  async #rest(): Promise<void> {
    const quietMs = performance.now() - this.#busyAt;
    const restMs = Math.min(Math.max(quietMs * poll.shareOfQuiet, poll.leastMs), poll.mostMs);
    await delay(restMs, undefined, { signal: this.#nap.signal }).catch(() => {});
  }

  #path(name: string): string {
    return this.#guest.pathOf(this.#folder, name);
  }
}
