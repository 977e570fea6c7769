import type { Socket } from 'node:net';
import type { Client, Display, Done, Extensions, Questions } from 'x11';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Undo } from '../desktop.ts';
import { addressOf, offerSandbox, openDisplay, type Environment } from './display.ts';

export class DisplayLost extends Error {
  constructor() {
    super('The connection to the display has ended.');
  }
}

/** For a `catch`: any window can go between two requests about it. */
export function unlessLost(error: unknown): undefined {
  if (error instanceof DisplayLost) throw error;
  return undefined;
}

export const eventCodes = {
  keyPress: 2,
  keyRelease: 3,
  buttonPress: 4,
  buttonRelease: 5,
  motion: 6,
  focusIn: 9,
  focusOut: 10,
  expose: 12,
  destroy: 17,
  unmap: 18,
  map: 19,
  reparent: 21,
  configure: 22,
  circulate: 26,
  property: 28,
  selectionRequest: 30,
  selectionNotify: 31,
  clientMessage: 33,
};

/** An event as it is on the wire. */
export type XEvent = { code: number; bytes: Buffer };

export function longs(...values: number[]): Buffer {
  return Buffer.from(Uint32Array.from(values).buffer);
}

/** One connection to an X server, with promises in place of callbacks. They all reject once it has ended. */
export class Connection {
  readonly client: Client;
  readonly root: number;
  readonly depth: number;
  readonly lost: Promise<void>;
  readonly #display: Display;
  readonly #socket: Socket;
  readonly #waiting = new Set<(error: Error) => void>();
  readonly #listeners = new Set<(event: XEvent) => void>();
  readonly #atoms = new Map<string, Promise<number>>();

  static async open(env: Environment): Promise<Connection> {
    const { display, socket } = await openDisplay(env);
    return new Connection(display, socket, addressOf(env).screen);
  }

  private constructor(display: Display, socket: Socket, screenNumber: number) {
    const screen = display.screen[screenNumber];
    if (!screen) {
      socket.destroy();
      throw new UsageError(`The display has no screen ${screenNumber}. Correct DISPLAY, or ${offerSandbox}.`);
    }
    this.#display = display;
    this.#socket = socket;
    this.root = screen.root;
    this.depth = screen.root_depth;
    // The library shares one table of atoms between all displays.
    this.client = Object.assign(display.client, { atoms: {}, atom_names: {} });
    this.client.on('event', ({ rawData }: { rawData: Buffer }) => {
      for (const listener of this.#listeners) listener({ code: rawData.readUInt8(0) & 0x7f, bytes: rawData });
    });
    this.lost = new Promise((resolve) => socket.once('close', () => resolve()));
    socket.once('end', () => socket.destroy());
    socket.once('close', () => this.#waiting.forEach((reject) => reject(new DisplayLost())));
  }

  /** Equal for all windows that one connection made. */
  creatorOf = (resource: number): number => resource & ~this.#display.resource_mask;
  isOurs = (resource: number): boolean => this.creatorOf(resource) === this.#display.resource_base;

  call<Reply>(send: (done: Done<Reply>) => void): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#socket.destroyed) throw new DisplayLost();
      this.#waiting.add(reject);
      this.batch();
      send((error, reply) => {
        this.#waiting.delete(reject);
        if (error) reject(error);
        else resolve(reply);
        return true;
      });
    });
  }

  /** Requests made together leave in one write. */
  batch(): void {
    if (this.#socket.writableCorked) return;
    this.#socket.cork();
    process.nextTick(() => this.#socket.uncork());
  }

  ask<Name extends keyof Questions>(name: Name, ...args: Parameters<Questions[Name]>) {
    return this.call<ReturnType<Questions[Name]>>((done) =>
      Reflect.apply(Reflect.get(this.client, name), this.client, [...args, done]),
    );
  }

  /** Resolves when the server has handled all that we sent, and we have all the events that it sent before. */
  async sync(): Promise<void> {
    await this.ask('GetInputFocus');
  }

  /** Sends a request that the library lacks. The body is a whole number of four-byte words. */
  sendRaw(major: number, minor: number, body: Buffer, onReply?: Done<Buffer>): void {
    const header = Buffer.of(major, minor, 0, 0);
    header.writeUInt16LE(1 + body.length / 4, 2);
    this.client.seq_num++;
    if (onReply) this.client.replies[this.client.seq_num] = [(reply) => reply, onReply];
    this.client.pack_stream.put(Buffer.concat([header, body]));
    this.client.pack_stream.submit(onReply !== undefined);
  }

  /** The reply comes without its first eight bytes. */
  askRaw(major: number, minor: number, body: Buffer): Promise<Buffer> {
    return this.call((done) => this.sendRaw(major, minor, body, done));
  }

  async extension<Name extends keyof Extensions>(name: Name): Promise<Extensions[Name]> {
    return this.call<Extensions[Name]>((done) => this.client.require(name, done)).catch((error: unknown) => {
      unlessLost(error);
      throw new UsageError(`The X server lacks the ${name} extension. Enable it, or ${offerSandbox}.`);
    });
  }

  atom(name: string): Promise<number> {
    const atom = this.#atoms.get(name) ?? this.ask('InternAtom', false, name);
    this.#atoms.set(name, atom);
    return atom;
  }

  onEvent(listener: (event: XEvent) => void): Undo {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Unlike a reaction to `lost`, which holds its memory for as long as the connection lasts, this can be undone. */
  onLost(listener: () => void): Undo {
    this.#waiting.add(listener);
    return () => this.#waiting.delete(listener);
  }

  /** The next event that matches, or nothing once `signal` aborts. */
  nextEvent(matches: (event: XEvent) => boolean, signal: AbortSignal): Promise<XEvent | undefined> {
    return this.call((done) => {
      const finish = (event?: XEvent) => {
        stopListening();
        signal.removeEventListener('abort', giveUp);
        done(null, event);
      };
      const giveUp = () => finish();
      const stopListening = this.onEvent((event) => matches(event) && finish(event));
      signal.addEventListener('abort', giveUp);
      if (signal.aborted) giveUp();
    });
  }

  /** A window that is never shown, for owning selections and receiving events. */
  hiddenWindow(eventMask = 0): number {
    const window = this.client.AllocID();
    this.client.CreateWindow(window, this.root, -10, -10, 1, 1, 0, 0, 0, 0, { eventMask });
    return window;
  }

  close(): Promise<void> {
    this.#socket.destroy();
    return this.lost;
  }
}
