import { centreOf } from '../../artifacts-schema/geometry.ts';
import type { Obstacle } from '../../artifacts-schema/interruption.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import { isBlack } from '../perception/pixels.ts';
import { buttonsIn } from './buttons.ts';
import type { Camera } from './capture.ts';
import { eventCodes, type Connection } from './connection.ts';
import { keycodesDown } from './keyboard.ts';

const grabbed: Obstacle = {
  kind: 'grabbed',
  message: 'Another program has taken the keyboard or the pointer. Close its menu or prompt to go on.',
};
const black: Obstacle = { kind: 'black', message: 'The screen is black. Wake or reconnect it to go on.' };

const alreadyGrabbed = 1;
const unfrozen = 1;
const focusModes = { grab: 1, ungrab: 2 };

export class Obstacles {
  readonly #x: Connection;
  readonly #camera: Camera;
  readonly #probe: number;
  /** The window that last took the keyboard, if it is one that we follow. */
  #grabWindow?: number;

  constructor(x: Connection, camera: Camera) {
    this.#x = x;
    this.#camera = camera;
    this.#probe = x.hiddenWindow();
    x.onEvent(({ code, bytes }) => {
      if (code !== eventCodes.focusIn && code !== eventCodes.focusOut) return;
      const [detail, mode] = [bytes.readUInt8(1), bytes.readUInt8(8)];
      const isAboutPointer = detail >= 5;
      if (code === eventCodes.focusIn && mode === focusModes.grab && !isAboutPointer)
        this.#grabWindow = bytes.readUInt32LE(4);
      else if (mode === focusModes.ungrab) this.#grabWindow = undefined;
    });
  }

  /**
   * A grab for a hidden window always fails, so no application notices it, but the reason for the failure says
   * whether someone else has one. A key or button that is down holds a passing grab of its own.
   */
  async #isGrabbed(): Promise<boolean> {
    const x = this.#x;
    const [keyboard, pointer, keys, { keyMask }] = await Promise.all([
      x.ask('GrabKeyboard', this.#probe, 0, 0, unfrozen, unfrozen),
      x.ask('GrabPointer', this.#probe, 0, 0, unfrozen, unfrozen, 0, 0, 0),
      keycodesDown(x),
      x.ask('QueryPointer', x.root),
    ]);
    return (
      (keyboard === alreadyGrabbed && keys.length === 0) ||
      (pointer === alreadyGrabbed && buttonsIn(keyMask).length === 0)
    );
  }

  async grab(windows: WindowInfo[], target?: WindowInfo): Promise<Obstacle | undefined> {
    if (!(await this.#isGrabbed())) return undefined;
    const isOwn = (window: number) =>
      !target || this.#x.creatorOf(window) === this.#x.creatorOf(Number(target.id));
    const hasOwnMenu = windows.some(({ id, kind }) => kind === 'popup' && isOwn(Number(id)));
    const hasOwnGrab = target && this.#grabWindow !== undefined && isOwn(this.#grabWindow);
    return hasOwnMenu || hasOwnGrab ? undefined : grabbed;
  }

  /** A desktop with no windows may well be black. One line through a window settles most other cases. */
  async blackness(windows: WindowInfo[]): Promise<Obstacle | undefined> {
    const frame = windows.find(({ minimized }) => !minimized)?.frame;
    if (!frame || !isBlack(await this.#camera.capture({ ...frame, y: centreOf(frame).y, height: 1 })))
      return undefined;
    const { patch } = this.#camera;
    const screen = await this.#camera.screen();
    const top = patch ? patch.at.y + patch.pixels.height : 0;
    return isBlack(await this.#camera.capture({ ...screen, y: top, height: screen.height - top }))
      ? black
      : undefined;
  }
}
