import type { Point } from '../../artifacts-schema/geometry.ts';
import { type Button, type Key, keysInText } from '../../artifacts-schema/input.ts';
import type { Input } from '../desktop.ts';
import { struct } from '../native/ffi.ts';
import { until } from '../native/until.ts';
import { extendedStyleOf, extendedStyles, has } from './hwnd.ts';
import { codesOf, isExtended, layoutOf, scanCodeOf, unitsOf } from './keys.ts';
import { noteMove, type Signature } from './signature.ts';
import { failure, user32 } from './win32.ts';
import { handleOf } from './window-list.ts';

// The two shapes of INPUT. Its type is padded to eight bytes, and it is as long as the longer.
const MouseInput = struct({
  type: 'int64',
  x: 'int',
  y: 'int',
  data: 'int',
  flags: 'uint',
  time: 'uint',
  tag: 'intptr',
});
const KeyInput = struct({
  type: 'int64',
  code: 'uint16',
  scan: 'uint16',
  flags: 'uint',
  time: 'uint',
  tag: 'intptr',
});
const inputBytes = MouseInput.size;

const mouseFlags = { move: 0x1, wheel: 0x800, sideWheel: 0x1000, wholeDesktop: 0x4000, absolute: 0x8000 };
const keyFlags = { extended: 0x1, up: 0x2, unicode: 0x4 };
/** The flag of a release is twice that of its press. */
const presses: Record<Button, { flags: number; data: number }> = {
  left: { flags: 0x2, data: 0 },
  right: { flags: 0x8, data: 0 },
  middle: { flags: 0x20, data: 0 },
  back: { flags: 0x80, data: 1 },
  forward: { flags: 0x80, data: 2 },
};
export const wheelNotch = 120;
const activationMs = 2000;

/** SendInput and the key state name the physical button, which a left-handed setting then swaps. */
export function physical(button: Button): Button {
  const swapped: Partial<Record<Button, Button>> = { left: 'right', right: 'left' };
  return (user32.GetSystemMetrics(23) && swapped[button]) || button;
}

/** Absolute positions are in 65536ths of the whole desktop, which Windows rounds down to a pixel. */
function normalized({ x, y }: Point): Point {
  const along = (value: number, originMetric: number) =>
    Math.ceil(
      ((value - user32.GetSystemMetrics(originMetric)) * 65536) / user32.GetSystemMetrics(originMetric + 2),
    );
  return { x: along(x, 76), y: along(y, 77) };
}

const placed = (at: Point, flags: number) => ({
  ...normalized(at),
  flags: flags | mouseFlags.move | mouseFlags.wholeDesktop | mouseFlags.absolute,
});

/** Going on top of everything and back raises a window where a plain request is ignored. */
function raise(window: number): void {
  const keepPlaceWithoutWaiting = 0x4013;
  if (has(extendedStyleOf(window), extendedStyles.topmost)) return;
  for (const layer of [-1, -2]) user32.SetWindowPos(window, layer, 0, 0, 0, 0, keepPlaceWithoutWaiting);
}

/** `afterEach` lets the hooks report what a person did before each of our events. */
export function createInput(signature: Signature, afterEach: () => Promise<void>): Input {
  const { tag } = signature;
  let aimed: Point | undefined;
  const mouse = (values: Parameters<typeof MouseInput.create>[0]) => MouseInput.create({ ...values, tag });
  const keyboard = (code: number, scan: number, flags: number) =>
    KeyInput.create({ type: 1, code, scan, flags, tag }, inputBytes);

  /** Nothing can come between the events of one call. */
  async function send(events: Buffer[]): Promise<void> {
    if (events.length === 0) return;
    if (user32.SendInput(events.length, Buffer.concat(events), inputBytes) !== events.length)
      throw failure('send input');
    await afterEach();
  }

  function keyEvents(key: Key, down: boolean): Buffer[] {
    const layout = layoutOf(user32.GetForegroundWindow());
    const codes = codesOf(key, layout);
    return (down ? codes : codes.toReversed()).map((code) =>
      keyboard(
        code,
        scanCodeOf(code, layout),
        (isExtended(code) ? keyFlags.extended : 0) | (down ? 0 : keyFlags.up),
      ),
    );
  }

  function characterEvents(character: string): Buffer[] {
    const key = keysInText[character];
    if (key) return [...keyEvents(key, true), ...keyEvents(key, false)];
    return unitsOf(character).flatMap((unit) =>
      [0, keyFlags.up].map((up) => keyboard(0, unit, keyFlags.unicode | up)),
    );
  }

  return {
    async move(to) {
      aimed = to;
      noteMove(signature, to);
      // Only this is exact on every monitor, and only the event that follows counts as input.
      user32.SetCursorPos(to.x, to.y);
      await send([mouse(placed(to, 0))]);
    },
    button(button, down) {
      const { flags, data } = presses[physical(button)];
      // A press says where it is meant for, so that no nudge of the mouse can send it elsewhere.
      const event = down && aimed ? placed(aimed, flags) : { flags: down ? flags : flags * 2 };
      return send([mouse({ ...event, data })]);
    },
    wheel({ x, y }) {
      const turns = (notches: number, flags: number) =>
        Array.from({ length: Math.abs(notches) }, () =>
          mouse({ flags, data: Math.sign(notches) * wheelNotch }),
        );
      return send([...turns(-y, mouseFlags.wheel), ...turns(x, mouseFlags.sideWheel)]);
    },
    key: async (key, down) => send(keyEvents(key, down)),
    async type(text, beforeKey) {
      for (const character of text) {
        await beforeKey();
        await send(characterEvents(character));
      }
    },
    async activate(window) {
      const handle = handleOf(window);
      const restore = 9;
      if (user32.IsIconic(handle)) user32.ShowWindowAsync(handle, restore);
      // Only the process that sent the last input may change the foreground, and an empty event counts.
      await send([mouse({})]);
      raise(handle);
      user32.SetForegroundWindow(handle);
      const isActive = () => user32.GetForegroundWindow() === handle && !user32.IsIconic(handle);
      await until(() => isActive() || !user32.IsWindow(handle), AbortSignal.timeout(activationMs));
    },
  };
}
