import { offsetBy, type Point, type Rect } from '../../artifacts-schema/geometry.ts';
import { struct, written } from '../native/ffi.ts';
import { user32, writtenText } from './win32.ts';

export const styles = { child: 0x40000000, popup: 0x80000000, disabled: 0x08000000, caption: 0x00c00000 };
export const extendedStyles = {
  modalFrame: 0x1,
  topmost: 0x8,
  transparent: 0x20,
  tool: 0x80,
  layered: 0x80000,
  noActivate: 0x08000000,
};

export const has = (bits: number, flags: number): boolean => (bits & flags) >>> 0 === flags;
export const styleOf = (window: number): number => user32.GetWindowLongW(window, -16);
export const extendedStyleOf = (window: number): number => user32.GetWindowLongW(window, -20);
export const classOf = (window: number): string =>
  writtenText((out, size) => user32.GetClassNameW(window, out, size));
export const threadOf = (window: number): number => user32.GetWindowThreadProcessId(window, null);
export const processOf = (window: number): number =>
  written((out) => user32.GetWindowThreadProcessId(window, out));
export const parentOf = (window: number): number => user32.GetAncestor(window, 1);
export const rootOf = (window: number): number => user32.GetAncestor(window, 2);
export const previousSiblingOf = (window: number): number => user32.GetWindow(window, 3);
export const ownerOf = (window: number): number => user32.GetWindow(window, 4);

export function visibleChildrenOf(window: number): number[] {
  // A set, because windows that change places meanwhile can lead round in a circle.
  const children = new Set<number>();
  for (
    let child = user32.GetWindow(window, 5);
    child && !children.has(child);
    child = user32.GetWindow(child, 2)
  )
    children.add(child);
  return [...children].filter((child) => user32.IsWindowVisible(child));
}

/** From a RECT's left, top, right and bottom. */
export const rectFrom = ([x = 0, y = 0, right = 0, bottom = 0]: Int32Array): Rect => ({
  x,
  y,
  width: right - x,
  height: bottom - y,
});

export const edgesOf = ({ x, y, width, height }: Rect): Int32Array =>
  Int32Array.of(x, y, x + width, y + height);

/** Calls a function that writes a RECT. Empty if it writes none. */
export function writtenRect(call: (out: Int32Array) => unknown): Rect {
  const edges = new Int32Array(4);
  call(edges);
  return rectFrom(edges);
}

export const rectOf = (window: number): Rect => writtenRect((out) => user32.GetWindowRect(window, out));

export function clientRectOf(window: number): Rect {
  const { x, y } = writtenRect((out) => user32.ClientToScreen(window, out));
  const client = writtenRect((out) => user32.GetClientRect(window, out));
  return offsetBy(client, { x, y });
}

export function pointerPosition(): Point {
  const { x, y } = writtenRect((out) => user32.GetCursorPos(out));
  return { x, y };
}

const GuiThreadInfo = struct({
  size: 'uint',
  flags: 'uint',
  active: 'intptr',
  focus: 'intptr',
  capture: 'intptr',
  menuOwner: 'intptr',
  moveSize: 'intptr',
  caret: 'intptr',
  caretCorner: 'int64',
  caretFarCorner: 'int64',
});

/** The active, focused and menu-owning windows of a window's thread, each zero if there is none. */
export function threadStateOf(window: number) {
  const info = GuiThreadInfo.create({ size: GuiThreadInfo.size });
  user32.GetGUIThreadInfo(threadOf(window), info);
  return GuiThreadInfo.read(info);
}

const abortIfHung = 2;
const answerMs = 500;
type Parameter = number | ArrayBufferView;

/** Sends a message and gives its result, or nothing if the window does not answer in time. */
export function ask(
  window: number,
  message: number,
  first: Parameter = 0,
  second: Parameter = 0,
  ms = answerMs,
) {
  const pass = (value: Parameter) => (typeof value === 'number' ? BigInt(value) : value);
  const result = Buffer.alloc(8);
  const answered = user32.SendMessageTimeoutW(
    window,
    message,
    pass(first),
    pass(second),
    abortIfHung,
    ms,
    result,
  );
  return answered ? result.readInt32LE() : undefined;
}

/** Whether a window's thread is reading messages, so that a call with no time limit of its own will return. */
export const answers = (window: number, ms = answerMs): boolean => ask(window, 0, 0, 0, ms) !== undefined;
