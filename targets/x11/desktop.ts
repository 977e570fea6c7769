import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Desktop } from '../desktop.ts';
import { openAccessibility } from './accessibility/accessibility.ts';
import { Barriers } from './barriers.ts';
import { buttonsIn } from './buttons.ts';
import { Camera } from './capture.ts';
import { Connection } from './connection.ts';
import { DamagedArea, watchDamage } from './damage.ts';
import { addressOf, offerSandbox, type Environment } from './display.ts';
import { PressHolder } from './hold-presses.ts';
import { indicatorOn } from './indicator.ts';
import { createInput } from './input.ts';
import { meaningOf } from './key-meaning.ts';
import { Keyboard, keycodesDown } from './keyboard.ts';
import { coreKeyboard, watchKeymap } from './keymap.ts';
import { readMonitors } from './monitors.ts';
import { Obstacles } from './obstacles.ts';
import { onPersonInput } from './person-input.ts';
import { launchCommandOf } from './processes.ts';
import { claim, readClipboard } from './selections.ts';
import { Session } from './session.ts';
import { strokeFor } from './strokes.ts';
import { Windows } from './windows.ts';

const keysReadDeadlineMs = 20_000;

const refuseWayland = (what: string) =>
  new UsageError(
    `${what}, where one program may not see or drive the others. Log in to an X11 session, or ${offerSandbox}.`,
  );

async function checkServer(x: Connection): Promise<void> {
  if ((await x.ask('QueryExtension', 'XWAYLAND')).present)
    throw refuseWayland('This display is XWayland, part of a Wayland session');
  if (x.depth !== 24 && x.depth !== 32) {
    throw new UsageError(`The display has ${x.depth}-bit colour. Set it to 24 bits, or ${offerSandbox}.`);
  }
}

/** Opens the desktop that `env` names, by DISPLAY and its usual companions. */
export async function openX11Desktop(env: Environment): Promise<Desktop> {
  if (env.WAYLAND_DISPLAY || env.XDG_SESSION_TYPE === 'wayland')
    throw refuseWayland('This is a Wayland session');
  const x = await Connection.open(env);
  try {
    await checkServer(x);
    return await assemble(x, env);
  } catch (error) {
    await x.close();
    throw error;
  }
}

async function inputSide(x: Connection, env: Environment, windows: Windows) {
  const barriers = new Barriers(x);
  const keyboard = await Keyboard.open(x, async () => {
    const focused = await windows.focused();
    return !focused || barriers.application(Number(focused), AbortSignal.timeout(keysReadDeadlineMs));
  });
  const input = await createInput(x, keyboard, barriers);
  const watched = await watchKeymap(x, coreKeyboard);
  const keymap = () => x.sync().then(watched);
  const holder = new PressHolder(x, env, barriers);
  return {
    input,
    async caughtUp(window, signal) {
      await holder.passedOn;
      await barriers.application(Number(window.id), signal);
    },
    onPersonInput: (listener) => onPersonInput({ x, env, keymap }, listener),
    async holdPresses(inspect, ownKeys = []) {
      const keys = await keymap();
      return holder.hold(
        inspect,
        ownKeys.flatMap((key) => strokeFor(keys, key, 0)?.keycode ?? []),
      );
    },
    async heldInput() {
      const [keys, codes, { keyMask }] = await Promise.all([
        keymap(),
        keycodesDown(x),
        x.ask('QueryPointer', x.root),
      ]);
      return { keys: codes.map((code) => meaningOf(keys, code, keyMask).key), buttons: buttonsIn(keyMask) };
    },
    async releaseLeftovers({ buttons }) {
      for (const button of buttons) await input.button(button, false);
      await keyboard.releaseAll();
    },
  } satisfies Partial<Desktop>;
}

async function screenSide(x: Connection, windows: Windows, camera: Camera, session: Session) {
  const onDamage = await watchDamage(x);
  const obstacles = new Obstacles(x, camera);
  return {
    monitors: () => readMonitors(x),
    windows: () => windows.list(),
    focusedWindow: () => windows.focused(),
    capture: (area) => camera.capture(area),
    showIndicator: indicatorOn(x, camera),
    onChange(listener) {
      const stops = [onDamage(listener), windows.onChange(listener)];
      return () => stops.forEach((stop) => stop());
    },
    async obstacle(target) {
      const list = await windows.list();
      return (
        await Promise.all([session.obstacle(), obstacles.blackness(list), obstacles.grab(list, target)])
      ).find(Boolean);
    },
  } satisfies Partial<Desktop>;
}

async function assemble(x: Connection, env: Environment): Promise<Desktop> {
  const { host, number } = addressOf(env);
  const [windows, saver] = await Promise.all([Windows.open(x), x.extension('screen-saver')]);
  const camera = new Camera(x, await DamagedArea.open(x));
  const session = new Session(env);
  const lost = x.lost.then(() => session.close());
  return {
    id: `x11-${host}${host && '-'}${number}`,
    platform: 'x11',
    lost,
    ...(await inputSide(x, env, windows)),
    ...(await screenSide(x, windows, camera, session)),
    accessibility: openAccessibility(x, env, session.bus),
    launchCommandOf: ({ pid }) => x.sync().then(() => (pid ? launchCommandOf(pid) : undefined)),
    readClipboard: () => readClipboard(x),
    claim: () => claim(x),
    idleMs: async () => (await x.call<{ idle: number }>((done) => saver.QueryInfo(x.root, done))).idle,
    keepAwake: () => session.keepAwake(x),
    async close() {
      // Its round trip also sees out whatever was sent last.
      await Promise.allSettled([camera.close(), x.sync()]);
      await x.close();
      await lost;
    },
  };
}
