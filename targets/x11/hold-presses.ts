import { once } from 'node:events';
import x11 from 'x11';
import type { Point } from '../../artifacts-schema/geometry.ts';
import type { Undo } from '../desktop.ts';
import { buttonNumbers } from './buttons.ts';
import { Connection, eventCodes } from './connection.ts';
import type { Environment } from './display.ts';

const longestHoldMs = 1000;
const [frozen, unfrozen] = [0, 1];
const anyModifiers = 0x8000;
const replayPointer = 2;

/**
 * A grab on the root comes before those of the window manager and the application, and replaying the press hands
 * it on to them. It has a connection of its own, because ending that frees the devices whatever state they are in.
 */
export async function holdPresses(
  desktop: Connection,
  env: Environment,
  inspect: (at: Point) => Promise<void>,
  ownKeycodes: number[],
  onHold: (replayed: Promise<void>) => void,
): Promise<Undo> {
  const x = await Connection.open(env);
  void desktop.lost.then(() => x.close());
  let holding = Promise.resolve();
  let isOn = true;

  async function hold(at: Point): Promise<void> {
    if (isOn)
      await Promise.race([inspect(at), once(AbortSignal.timeout(longestHoldMs), 'abort')]).catch(() => {});
    x.client.AllowEvents(replayPointer, 0);
    await x.sync().catch(() => {});
  }

  x.onEvent(({ code, bytes }) => {
    if (code !== eventCodes.buttonPress) return;
    holding = hold({ x: bytes.readInt16LE(20), y: bytes.readInt16LE(22) });
    onHold(holding);
  });
  const buttons = Object.values(buttonNumbers);
  for (const button of buttons)
    x.client.GrabButton(x.root, 0, x11.eventMask.ButtonPress, frozen, frozen, 0, 0, button, anyModifiers);
  for (const keycode of ownKeycodes) x.client.GrabKey(x.root, 0, anyModifiers, keycode, unfrozen, unfrozen);
  await x.sync();

  async function letGo(): Promise<void> {
    isOn = false;
    for (const button of buttons) x.client.UngrabButton(x.root, button, anyModifiers);
    await x.sync();
    await holding;
    await x.sync();
    await x.close();
  }
  return () => void letGo().catch(() => {});
}
