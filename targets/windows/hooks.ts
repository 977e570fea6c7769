import type { Point } from '../../artifacts-schema/geometry.ts';
import type { Button, InputEvent } from '../../artifacts-schema/input.ts';
import type { Undo } from '../desktop.ts';
import { callback, struct } from '../native/ffi.ts';
import { has, pointerPosition } from './hwnd.ts';
import { wheelNotch } from './input.ts';
import { currentTable, heldModifiers, keyEvent } from './key-events.ts';
import { createEchoTest, type Signature } from './signature.ts';
import { failure, kernel32, user32 } from './win32.ts';

const KeyHookData = struct({ code: 'uint', scan: 'uint', flags: 'uint', time: 'uint', tag: 'intptr' });
const MouseHookData = struct({ x: 'int', y: 'int', data: 'int', flags: 'uint', time: 'uint', tag: 'intptr' });

const hookKinds = { keyboard: 13, mouse: 14 };
const keyPressMessages = [0x100, 0x104];
const keyInjected = 0x10;
const mouseInjected = 0x1;

/** The message of a release follows that of its press. */
export const mouseMessages = {
  move: 0x200,
  left: 0x201,
  right: 0x204,
  middle: 0x207,
  wheel: 0x20a,
  extra: 0x20b,
  sideWheel: 0x20e,
};

function mouseEvent(
  message: number,
  { x, y, data }: ReturnType<typeof MouseHookData.read>,
): InputEvent | undefined {
  const at = { x, y };
  if (message === mouseMessages.move) return { kind: 'move', at };
  const detail = data >> 16;
  const modifiers = heldModifiers();
  if (message === mouseMessages.wheel)
    return { kind: 'wheel', notches: { x: 0, y: -detail / wheelNotch }, at, modifiers };
  if (message === mouseMessages.sideWheel)
    return { kind: 'wheel', notches: { x: detail / wheelNotch, y: 0 }, at, modifiers };
  const buttons: Record<number, Button> = {
    [mouseMessages.left]: 'left',
    [mouseMessages.right]: 'right',
    [mouseMessages.middle]: 'middle',
    [mouseMessages.extra]: detail === 1 ? 'back' : 'forward',
  };
  const button = buttons[message] ?? buttons[message - 1];
  return button && { kind: 'button', down: message in buttons, button, at, modifiers };
}

/**
 * Gives a function that installs the low-level hooks. They report every event but those injected with our tag: a person
 * at an on-screen keyboard or a remote-control program injects too. All input waits while `report` runs.
 */
export function createHooks(signature: Signature, report: (event: InputEvent) => void): () => Undo {
  let isEcho: (at: Point) => boolean;
  const isOurs = ({ flags, tag }: { flags: number; tag: number }, injected: number) =>
    has(flags, injected) && tag === signature.tag;

  function onKey(message: number, address: number): InputEvent | undefined {
    const data = KeyHookData.read(address);
    if (isOurs(data, keyInjected)) return undefined;
    return keyEvent(data.code, data.scan, keyPressMessages.includes(message));
  }

  function onMouse(message: number, address: number): InputEvent | undefined {
    const data = MouseHookData.read(address);
    if (isOurs(data, mouseInjected) || (message === mouseMessages.move && isEcho(data))) return undefined;
    return mouseEvent(message, data);
  }

  const procedureOf = (read: typeof onKey) =>
    callback(['intptr', 'int', 'intptr', 'intptr'], (action, message, address) => {
      const event = action === 0 ? read(message, address) : undefined;
      if (event) report(event);
      return user32.CallNextHookEx(0, action, message, address);
    });
  const procedures = [
    [hookKinds.keyboard, procedureOf(onKey)],
    [hookKinds.mouse, procedureOf(onMouse)],
  ] as const;

  return () => {
    currentTable();
    isEcho = createEchoTest(signature, pointerPosition());
    const program = kernel32.GetModuleHandleW(null);
    const hooks = procedures.map(([kind, procedure]) =>
      user32.SetWindowsHookExW(kind, procedure, program, 0),
    );
    if (hooks.includes(0)) throw failure('watch the keyboard and mouse');
    return () => hooks.forEach((hook) => user32.UnhookWindowsHookEx(hook));
  };
}
