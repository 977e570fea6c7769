import { type Point, relativeTo } from '../../../artifacts-schema/geometry.ts';
import { type Button, type Key, keysInText } from '../../../artifacts-schema/input.ts';
import type { Input } from '../../desktop.ts';
import { caughtUp } from '../caught-up.ts';
import { mouseMessages } from '../hooks.ts';
import { ask, clientRectOf, has, rootOf, styleOf, styles, threadOf, threadStateOf } from '../hwnd.ts';
import { wheelNotch } from '../input.ts';
import { codesOf, isExtended, layoutOf, scanCodeOf, unitsOf, virtualKeys } from '../keys.ts';
import { failure, kernel32, user32 } from '../win32.ts';
import { handleOf } from '../window-list.ts';
import { refusal } from './picture.ts';
import type { Stage } from './stage.ts';

const messages = { activate: 0x6, hitTest: 0x84, keyDown: 0x100, keyUp: 0x101, character: 0x102 };
/** As mouse messages describe what is held. */
const heldFlags: Record<string, number> = {
  left: 0x1,
  right: 0x2,
  Shift: 0x4,
  Control: 0x8,
  middle: 0x10,
};
const handledMs = 5000;

const words = (low: number, high: number): number => ((high << 16) | (low & 0xffff)) >>> 0;

function controlAt(window: number, point: Point): number {
  const skipHidden = 1;
  const { x, y } = relativeTo(point, clientRectOf(window));
  const child = user32.ChildWindowFromPointEx(window, Math.max(0, y) * 2 ** 32 + Math.max(0, x), skipHidden);
  return child && child !== window ? controlAt(child, point) : window;
}

/** Sends input as messages to the stage's windows, and waits for each to be handled. */
export function createPostedInput(stage: Stage): Input {
  const held = new Set<string>();
  let pointer: Point = { x: 0, y: 0 };
  let lastPress: { control: number; button: Button; at: Point; timeMs: number } | undefined;

  const heldNow = () => [...held].reduce((flags, name) => flags | (heldFlags[name] ?? 0), 0);

  /** A message says nothing of the modifiers: an application reads those from its thread's key state. */
  async function post(control: number, message: number, first: number, second: number): Promise<void> {
    const state = new Uint8Array(256);
    for (const name of ['Shift', 'Control'] as const) if (held.has(name)) state[virtualKeys[name]] = 0x80;
    const threads = [kernel32.GetCurrentThreadId(), threadOf(control)] as const;
    const modified = state.some(Boolean);
    if (modified && !(user32.AttachThreadInput(...threads, 1) && user32.SetKeyboardState(state)))
      throw refusal('The application cannot be told that a modifier is held');
    try {
      if (!user32.PostMessageW(control, message, first, second)) throw failure('post input');
      await caughtUp(rootOf(control), AbortSignal.timeout(handledMs));
    } finally {
      if (modified) user32.SetKeyboardState(state.fill(0));
      if (modified) user32.AttachThreadInput(...threads, 0);
    }
  }

  function focusedControl(): number {
    const window = stage.focused();
    const focus = window ? threadStateOf(handleOf(window)).focus : 0;
    if (window && rootOf(focus) === handleOf(window)) return focus;
    throw refusal('The window keeps no keyboard focus while it is behind another');
  }

  function controlUnderPointer(): number {
    const [inClient, transparent] = [1, -1];
    const window = stage.at(pointer);
    if (!window) throw refusal('There is no window under the pointer');
    if (window.pid !== stage.pid) stage.choose(window);
    const control = controlAt(handleOf(window), pointer);
    const part = ask(control, messages.hitTest, 0, words(pointer.x, pointer.y));
    if (part !== inClient && part !== transparent)
      throw refusal('The task uses a menu bar, title bar or scroll bar');
    // A posted message would reach a control that no real click can.
    if ([control, rootOf(control)].some((one) => has(styleOf(one), styles.disabled)))
      throw refusal('The control is disabled');
    return control;
  }

  function postAtPointer(control: number, message: number): Promise<void> {
    const { x, y } = relativeTo(pointer, clientRectOf(control));
    return post(control, message, heldNow(), words(x, y));
  }

  async function press(button: Button, message: number): Promise<void> {
    const [classStyle, wantsDoubleClicks] = [-26, 0x8];
    const now = { control: controlUnderPointer(), button, at: pointer, timeMs: performance.now() };
    const isSecond =
      lastPress?.button === button &&
      lastPress.at === pointer &&
      now.timeMs - lastPress.timeMs < user32.GetDoubleClickTime() &&
      has(user32.GetClassLongW(now.control, classStyle), wantsDoubleClicks);
    lastPress = now;
    held.add(button);
    await postAtPointer(now.control, isSecond ? message + 2 : message);
  }

  async function key(name: Key, down: boolean): Promise<void> {
    if (name === 'Shift' || name === 'Control') {
      held[down ? 'add' : 'delete'](name);
      return;
    }
    // The press may have closed its window, or have been refused.
    if (!down && !(held.delete(name) && stage.focused())) return;
    const control = focusedControl();
    const [code = 0, ...more] = codesOf(name, layoutOf(control));
    if (more.length > 0 || ['Alt', 'AltGraph', 'Meta'].includes(name))
      throw refusal(`The task presses ${name}`);
    if (down) held.add(name);
    const details =
      scanCodeOf(code, layoutOf(control)) | (isExtended(code) ? 0x100 : 0) | (down ? 0 : 0xc000);
    await post(control, down ? messages.keyDown : messages.keyUp, code, words(1, details));
  }

  return {
    key,
    async move(to) {
      pointer = { ...to };
      if (lastPress && held.has(lastPress.button)) await postAtPointer(lastPress.control, mouseMessages.move);
    },
    async button(button, down) {
      if (button === 'back' || button === 'forward') throw refusal(`The task uses the ${button} button`);
      if (down) return press(button, mouseMessages[button]);
      if (held.delete(button) && lastPress && user32.IsWindow(lastPress.control))
        await postAtPointer(lastPress.control, mouseMessages[button] + 1);
    },
    async wheel({ x, y }) {
      const turn = (message: number, notches: number) =>
        post(
          controlUnderPointer(),
          message,
          words(heldNow(), notches * wheelNotch),
          words(pointer.x, pointer.y),
        );
      if (y) await turn(mouseMessages.wheel, -y);
      if (x) await turn(mouseMessages.sideWheel, x);
    },
    async type(text, beforeKey) {
      for (const character of text) {
        await beforeKey();
        const name = keysInText[character];
        if (name) for (const down of [true, false]) await key(name, down);
        else for (const unit of unitsOf(character)) await post(focusedControl(), messages.character, unit, 1);
      }
    },
    async activate(window) {
      if (window.minimized) throw refusal(`The window of ${window.application} is minimized`);
      stage.choose(window);
      // This has it put the focus back on the control that last had it.
      if (!threadStateOf(handleOf(window)).focus) await post(handleOf(window), messages.activate, 1, 0);
    },
  };
}
