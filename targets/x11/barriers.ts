import x11 from 'x11';
import { eventCodes, longs, unlessLost, type Connection, type XEvent } from './connection.ts';
import { readAtomNames } from './properties.ts';

const managerDeadlineMs = 5000;
const firstAnswerMs = 1000;
const muteAllowanceMs = 30;

/** Ways to learn that another client has worked through the events sent to it: ask it something after them. */
export class Barriers {
  readonly #x: Connection;
  readonly #window: number;
  /** For windows that take no pings: whether they answer the other question. */
  readonly #answers = new Map<number, boolean>();
  readonly #asked = new Map<number, number>();
  #token = 1;

  constructor(x: Connection) {
    this.#x = x;
    this.#window = x.hiddenWindow(x11.eventMask.StructureNotify);
    x.onEvent(({ code, bytes }) => {
      if (code === eventCodes.destroy) this.#answers.delete(bytes.readUInt32LE(8));
      if (code !== eventCodes.selectionNotify) return;
      const window = this.#asked.get(bytes.readUInt32LE(4));
      this.#asked.delete(bytes.readUInt32LE(4));
      if (window) this.#answers.set(window, true);
    });
  }

  /** A window manager holds each click until it has seen it, and keys can overtake it meanwhile. */
  async manager(): Promise<void> {
    const width = 2 + (this.#token++ % 1000);
    const isResize = ({ code, bytes }: XEvent) =>
      code === eventCodes.configure &&
      bytes.readUInt32LE(8) === this.#window &&
      bytes.readUInt16LE(20) === width;
    const resized = this.#x.nextEvent(isResize, AbortSignal.timeout(managerDeadlineMs));
    this.#x.client.ConfigureWindow(this.#window, { width });
    await resized;
  }

  /** False if `signal` aborted first. A window that has gone has nothing left to do. */
  async application(window: number, signal: AbortSignal): Promise<boolean> {
    const protocols = await readAtomNames(this.#x, window, 'WM_PROTOCOLS');
    if (protocols.includes('_NET_WM_PING')) return this.#ping(window, signal);
    if (this.#answers.get(window)) return this.#requestSelection(window, signal);
    // Xt and Motif answer nothing at all, so all we can give them is a little time.
    const patience = this.#answers.has(window) ? muteAllowanceMs : firstAnswerMs;
    this.#answers.set(window, false);
    await this.#requestSelection(window, AbortSignal.any([signal, AbortSignal.timeout(patience)]));
    return !signal.aborted;
  }

  async #ping(window: number, signal: AbortSignal): Promise<boolean> {
    const x = this.#x;
    const [protocols, ping] = await Promise.all([x.atom('WM_PROTOCOLS'), x.atom('_NET_WM_PING')]);
    const token = this.#token++;
    x.client.SendClientMessage(window, window, protocols, 32, [ping, token, window], 0);
    const pong = longs(ping, token, window);
    return this.#answer(
      window,
      signal,
      ({ code, bytes }) => code === eventCodes.clientMessage && pong.equals(bytes.subarray(12, 24)),
    );
  }

  /** A toolkit must refuse a request for a selection that it does not own, and does so in its turn. */
  async #requestSelection(window: number, signal: AbortSignal): Promise<boolean> {
    const x = this.#x;
    const name = await x.atom('_REPRISE_BARRIER');
    const token = this.#token++;
    this.#asked.set(token, window);
    x.client.SendEvent(
      window,
      0,
      0,
      longs(eventCodes.selectionRequest, token, window, this.#window, name, name, name, 0),
    );
    return this.#answer(
      window,
      signal,
      ({ code, bytes }) => code === eventCodes.selectionNotify && bytes.readUInt32LE(4) === token,
    );
  }

  async #answer(window: number, signal: AbortSignal, isAnswer: (event: XEvent) => boolean): Promise<boolean> {
    const isEnd = ({ code, bytes }: XEvent) =>
      code === eventCodes.destroy && bytes.readUInt32LE(8) === window;
    const gone = new AbortController();
    const [answer] = await Promise.all([
      this.#x.nextEvent((event) => isAnswer(event) || isEnd(event), AbortSignal.any([signal, gone.signal])),
      this.#x.ask('GetGeometry', window).catch((error: unknown) => gone.abort(unlessLost(error))),
    ]);
    return answer !== undefined || gone.signal.aborted;
  }
}
