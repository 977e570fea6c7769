import { intersection, relativeTo, type Rect } from '../../artifacts-schema/geometry.ts';
import type { Monitor } from '../../artifacts-schema/screen.ts';
import { bind, callback, memoryAt, struct, written } from '../native/ffi.ts';
import { fromBlueFirst, type Pixels } from '../perception/pixels.ts';
import { has, rectFrom } from './hwnd.ts';
import { failure, gdi32, textIn, user32 } from './win32.ts';

const { GetDpiForMonitor } = bind('shcore.dll', {
  GetDpiForMonitor: ['int', 'intptr', 'int', 'void *', 'void *'],
});

let enumerated: number[] = [];
const collect = callback(['int', 'intptr', 'intptr', 'intptr', 'intptr'], (monitor) =>
  enumerated.push(monitor),
);

function describe(monitor: number): Monitor {
  // MONITORINFOEXW: its size, the bounds, the work area, flags and the name.
  const info = new Int32Array(26);
  info[0] = info.byteLength;
  user32.GetMonitorInfoW(monitor, info);
  return {
    name: textIn(Buffer.from(info.buffer, 40)).replace('\\\\.\\', ''),
    bounds: rectFrom(info.subarray(1)),
    scale: written((dpi) => GetDpiForMonitor(monitor, 0, dpi, dpi)) / 96,
    primary: has(info[9] ?? 0, 1),
  };
}

export function listMonitors(): Monitor[] {
  enumerated = [];
  user32.EnumDisplayMonitors(0, null, collect, 0);
  return enumerated.map(describe);
}

const BitmapHeader = struct({ size: 'uint', width: 'int', height: 'int', planes: 'uint16', bits: 'uint16' });
const bitmapHeaderBytes = 40;

/** What `draw` leaves on a black canvas. */
export function drawn({ width, height }: Rect, draw: (canvas: number) => void): Pixels {
  // A negative height puts the top row first.
  const layout = { size: bitmapHeaderBytes, width, height: -height, planes: 1, bits: 32 };
  const bits = new BigUint64Array(1);
  const bitmap = gdi32.CreateDIBSection(0, BitmapHeader.create(layout, bitmapHeaderBytes), 0, bits, 0, 0);
  if (!bitmap) throw failure(`make a picture of ${width}×${height}`);
  const canvas = gdi32.CreateCompatibleDC(0);
  try {
    gdi32.SelectObject(canvas, bitmap);
    draw(canvas);
    gdi32.GdiFlush();
    return { width, height, data: fromBlueFirst(memoryAt(Number(bits[0]), width * height * 4)) };
  } finally {
    gdi32.DeleteDC(canvas);
    gdi32.DeleteObject(bitmap);
  }
}

const rasterOperations = { copy: 0x00cc0020, black: 0x42 };

/** A copy that fails, as on a locked screen, leaves black, and `obstacle` says why. */
export const captureScreen = (area: Rect, hidden?: Rect): Pixels =>
  drawn(area, (canvas) => {
    const screen = user32.GetDC(0);
    function blit(source: Rect, operation: number): void {
      const part = intersection(source, area);
      if (!part) return;
      const { x, y, width, height } = relativeTo(part, area);
      gdi32.BitBlt(canvas, x, y, width, height, screen, part.x, part.y, operation);
    }
    for (const { bounds } of listMonitors()) blit(bounds, rasterOperations.copy);
    if (hidden) blit(hidden, rasterOperations.black);
    user32.ReleaseDC(0, screen);
  });
