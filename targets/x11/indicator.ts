import x11 from 'x11';
import { centreOf, contains, type Rect } from '../../artifacts-schema/geometry.ts';
import type { Desktop, Indicator } from '../desktop.ts';
import type { Camera } from './capture.ts';
import { eventCodes, type Connection } from './connection.ts';
import { readMonitors } from './monitors.ts';

const size = { width: 244, height: 22 };
const colours = { background: 0xffd5_4f, foreground: 0 };
const baseline = 15;
/** Of `fixed`, the one font that is built into every server. */
const characterWidth = 6;
const buttons = [
  { label: 'Pause', handler: 'onPause', bounds: { x: 128, y: 2, width: 54, height: 17 } },
  { label: 'Stop', handler: 'onStop', bounds: { x: 186, y: 2, width: 54, height: 17 } },
] as const;

function createPen({ client, root }: Connection): number {
  const [font, pen] = [client.AllocID(), client.AllocID()];
  client.OpenFont(font, 'fixed');
  client.CreateGC(pen, root, { ...colours, font });
  return pen;
}

function draw({ client }: Connection, window: number, pen: number): void {
  client.ImageText8(window, pen, 8, baseline, 'Reprise is working');
  for (const { label, bounds } of buttons) {
    client.PolyRectangle(window, pen, [bounds.x, bounds.y, bounds.width, bounds.height]);
    client.ImageText8(window, pen, centreOf(bounds).x - (label.length * characterWidth) / 2, baseline, label);
  }
}

/** At the top centre, where it covers a title bar at most. */
async function placeOn(x: Connection): Promise<Rect> {
  const monitor = (await readMonitors(x)).find(({ primary }) => primary)?.bounds ?? { x: 0, y: 0, ...size };
  return { x: centreOf(monitor).x - size.width / 2, y: monitor.y, ...size };
}

/** The window manager never hears of this window, so it takes no focus. */
function createWindow(x: Connection, bounds: Rect): number {
  const window = x.client.AllocID();
  const { Exposure, ButtonPress } = x11.eventMask;
  const values = {
    backgroundPixel: colours.background,
    overrideRedirect: 1,
    eventMask: Exposure | ButtonPress,
  };
  x.client.CreateWindow(window, x.root, bounds.x, bounds.y, bounds.width, bounds.height, 0, 0, 0, 0, values);
  return window;
}

/** X keeps no pixels under a window, so captures show what was there just before it appeared. */
export function indicatorOn(x: Connection, camera: Camera): Desktop['showIndicator'] {
  const pen = createPen(x);
  return async (handlers): Promise<Indicator> => {
    const bounds = await placeOn(x);
    const patch = (camera.patch = { at: bounds, pixels: await camera.capture(bounds) });
    const window = createWindow(x, bounds);
    const stopListening = x.onEvent(({ code, bytes }) => {
      if (code === eventCodes.expose && bytes.readUInt32LE(4) === window) draw(x, window, pen);
      if (code !== eventCodes.buttonPress || bytes.readUInt32LE(12) !== window) return;
      const at = { x: bytes.readInt16LE(24), y: bytes.readInt16LE(26) };
      for (const button of buttons) if (contains(button.bounds, at)) handlers[button.handler]();
    });
    x.client.MapWindow(window);
    await x.sync();
    async function hide(): Promise<void> {
      stopListening();
      x.client.DestroyWindow(window);
      await x.sync();
      if (camera.patch === patch) camera.patch = undefined;
    }
    return { bounds, hide };
  };
}
