import { once } from 'node:events';
import x11 from 'x11';
import type { Point } from '../../artifacts-schema/geometry.ts';
import type { Undo } from '../desktop.ts';
import type { Barriers } from './barriers.ts';
import { buttonNumbers } from './buttons.ts';
import { Connection, eventCodes } from './connection.ts';
import type { Environment } from './display.ts';
import { followInput } from './input-stream.ts';

const longestHoldMs = 1000;
const [frozen, unfrozen] = [0, 1];
const anyModifiers = 0x8000;
const replayPointer = 2;

/**
 * A grab on the root comes before those of the window manager and the application, and replaying the press hands
 * it on to them. It has a connection of its own, because ending that frees the devices whatever state they are in.
 */
export class PressHolder {
  /** Settles when the latest press has been passed on, by us and by the window manager. */
  passedOn = Promise.resolve();
  readonly #desktop: Connection;
  readonly #env: Environment;
  readonly #barriers: Barriers;
  #areKeysWaiting = false;

  constructor(desktop: Connection, env: Environment, barriers: Barriers) {
    [this.#desktop, this.#env, this.#barriers] = [desktop, env, barriers];
  }

  async hold(inspect: (at: Point) => Promise<void>, ownKeycodes: number[]): Promise<Undo> {
    const x = await Connection.open(this.#env);
    void this.#desktop.lost.then(() => x.close());
    const stopFollowing = await this.#followKeys();
    let isOn = true;
    x.onEvent(({ code, bytes }) => {
      if (code !== eventCodes.buttonPress) return;
      const at = { x: bytes.readInt16LE(20), y: bytes.readInt16LE(22) };
      const inspected =
        isOn && Promise.race([inspect(at), once(AbortSignal.timeout(longestHoldMs), 'abort')]);
      this.passedOn = Promise.allSettled([inspected])
        .then(() => this.#passOn(x))
        .catch(() => {});
    });
    const buttons = Object.values(buttonNumbers);
    for (const button of buttons)
      x.client.GrabButton(x.root, 0, x11.eventMask.ButtonPress, frozen, frozen, 0, 0, button, anyModifiers);
    for (const keycode of ownKeycodes) x.client.GrabKey(x.root, 0, anyModifiers, keycode, unfrozen, unfrozen);
    await x.sync();

    const letGo = async () => {
      isOn = false;
      for (const button of buttons) x.client.UngrabButton(x.root, button, anyModifiers);
      await x.sync();
      await this.passedOn;
      stopFollowing();
      await x.close();
    };
    return () => void letGo().catch(() => {});
  }

  #followKeys(): Promise<Undo> {
    return followInput(this.#desktop, this.#env, (happenings) => {
      for (const happening of happenings) {
        if (happening.kind !== 'event') continue;
        if (happening.code === eventCodes.keyPress) this.#areKeysWaiting = true;
        if (happening.code === eventCodes.buttonPress) this.#areKeysWaiting = false;
      }
    });
  }

  /**
   * The window manager holds a press too, but not the keys behind it, which would then reach the field that had the
   * focus before. Only then do we keep the keyboard a little longer, since a menu cannot open while we have it.
   */
  async #passOn(x: Connection): Promise<void> {
    await x.sync();
    const keepsKeyboard = this.#areKeysWaiting;
    if (keepsKeyboard) await x.ask('GrabKeyboard', x.root, 0, 0, unfrozen, frozen);
    x.client.AllowEvents(replayPointer, 0);
    await x.sync();
    await this.#barriers.manager();
    if (keepsKeyboard) x.client.UngrabKeyboard(0);
    await x.sync();
  }
}
