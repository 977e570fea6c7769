// The part of the macOS backend that runs anywhere. X11 says what CoreGraphics would of each window.
import { openNutSurface } from '../../targets/macos/nut-surface.ts';
import { bind, callback } from '../../targets/native/ffi.ts';
import { openX11Desktop } from '../../targets/x11/desktop.ts';
import { openChannel } from '../support/remote-calls.ts';
import { until } from '../support/until.ts';

// Xlib would end this process when nut-js asks about a window that has just closed.
const { XSetErrorHandler } = bind('libX11.so.6', { XSetErrorHandler: ['intptr', 'void *'] });
XSetErrorHandler(callback(['int'], () => 0));

async function open() {
  const x11 = await openX11Desktop(process.env);
  const listFacts = async () =>
    (await x11.windows()).map(({ id, kind, application, pid, focused }) => ({
      id,
      kind,
      application,
      pid,
      focused,
    }));
  const surface = await openNutSurface({ listFacts, unitsPerNotch: 1 });
  // On X11 nut-js queues a button's event but warps the pointer at once, so a move could overtake it.
  async function button(name, down) {
    await surface.input.button(name, down);
    await until(async () => (await x11.heldInput()).buttons.includes(name) === down);
  }
  return { ...surface, input: { ...surface.input, button }, close: () => x11.close() };
}

await openChannel({ input: process.stdin, output: process.stdout }, open).closed;
process.exit(0);
