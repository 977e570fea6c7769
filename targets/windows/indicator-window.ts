import koffi from 'koffi';
import { contains, type Rect } from '../../artifacts-schema/geometry.ts';
import { callback, struct, wide } from '../native/ffi.ts';
import { mouseMessages } from './hooks.ts';
import { edgesOf, extendedStyles, rectOf, styles } from './hwnd.ts';
import { listMonitors } from './screen.ts';
import { failure, gdi32, kernel32, user32 } from './win32.ts';
import { indicatorClass } from './window-list.ts';

export type IndicatorButton = 'pause' | 'stop';
/** `inCaptures` is false where Windows itself leaves it out of them. */
export type ShownIndicator = { bounds: Rect; inCaptures: boolean };

const WindowClass = struct({
  style: 'uint',
  procedure: 'void *',
  classBytes: 'int',
  windowBytes: 'int',
  program: 'intptr',
  icon: 'intptr',
  cursor: 'intptr',
  background: 'intptr',
  menu: 'intptr',
  name: 'void *',
});
const messages = { paint: 0xf, mouseActivate: 0x21 };
const doNotActivate = 3;

/** At a scale of 1. Colours are blue, green, red. */
const size = { width: 300, height: 26 };
const parts: { text: string; from: number; to: number; colour: number; button?: IndicatorButton }[] = [
  { text: 'Reprise is driving', from: 0, to: 160, colour: 0x00b4ff },
  { text: 'Pause', from: 160, to: 230, colour: 0xf0f0f0, button: 'pause' },
  { text: 'Stop', from: 230, to: 300, colour: 0x7070ff, button: 'stop' },
];

function partsOf(window: number) {
  const { width, height } = rectOf(window);
  const scaled = (x: number) => Math.round((x * width) / size.width);
  return parts.map((part) => ({
    ...part,
    area: { x: scaled(part.from), y: 0, width: scaled(part.to) - scaled(part.from), height },
  }));
}

function fontOf(height: number): number {
  // LOGFONTW: the height first, and the face's name last.
  const description = Buffer.alloc(92);
  description.writeInt32LE(height);
  description.write('Segoe UI', 28, 'utf16le');
  return gdi32.CreateFontIndirectW(description);
}

function paint(window: number): void {
  const [transparent, centredOnOneLine] = [1, 0x25];
  const painting = Buffer.alloc(72);
  const canvas = user32.BeginPaint(window, painting);
  const font = fontOf(Math.round(rectOf(window).height * 0.65));
  const formerFont = gdi32.SelectObject(canvas, font);
  gdi32.SetBkMode(canvas, transparent);
  for (const { text, colour, area } of partsOf(window)) {
    const brush = gdi32.CreateSolidBrush(colour);
    user32.FillRect(canvas, edgesOf(area), brush);
    user32.DrawTextW(canvas, text, -1, edgesOf(area), centredOnOneLine);
    gdi32.DeleteObject(brush);
  }
  gdi32.SelectObject(canvas, formerFont);
  gdi32.DeleteObject(font);
  user32.EndPaint(window, painting);
}

function placeOnPrimaryMonitor(): Rect {
  const monitor = listMonitors().find(({ primary }) => primary);
  if (!monitor) throw new Error('There is no monitor to show the indicator on.');
  const [width, height] = [Math.round(size.width * monitor.scale), Math.round(size.height * monitor.scale)];
  return {
    x: monitor.bounds.x + Math.round((monitor.bounds.width - width) / 2),
    y: monitor.bounds.y,
    width,
    height,
  };
}

/** The indicator, on a thread that pumps messages. It ignores a click that carries `tag`. */
export function createIndicatorWindow(tag: number, onButton: (button: IndicatorButton) => void) {
  const procedure = callback(
    ['intptr', 'intptr', 'uint', 'intptr', 'intptr'],
    (window, message, first, second) => {
      if (message === messages.mouseActivate) return doNotActivate;
      if (message === messages.paint) paint(window);
      if (message === mouseMessages.left && user32.GetMessageExtraInfo() !== tag) {
        const button = partsOf(window).find(({ area }) =>
          contains(area, { x: second & 0xffff, y: 0 }),
        )?.button;
        if (button) onButton(button);
      }
      return user32.DefWindowProcW(window, message, first, second);
    },
  );
  const program = kernel32.GetModuleHandleW(null);
  // A class belongs to the whole process, but its procedure only to this thread.
  const className = `${indicatorClass}${tag}`;
  const name = wide(className);
  const arrow = user32.LoadCursorW(0, 32512);
  user32.RegisterClassW(WindowClass.create({ procedure, program, cursor: arrow, name: koffi.address(name) }));
  let window = 0;

  return {
    show(): ShownIndicator {
      const [showWithoutActivating, excludeFromCaptures] = [0x57, 0x11];
      const { topmost, tool, noActivate } = extendedStyles;
      const bounds = placeOnPrimaryMonitor();
      // prettier-ignore
      window = user32.CreateWindowExW(
        topmost | tool | noActivate, className, 'Reprise', styles.popup,
        bounds.x, bounds.y, bounds.width, bounds.height, 0, 0, program, 0,
      );
      if (!window) throw failure('show the indicator');
      const inCaptures = !user32.SetWindowDisplayAffinity(window, excludeFromCaptures);
      user32.SetWindowPos(window, 0, 0, 0, 0, 0, showWithoutActivating);
      user32.UpdateWindow(window);
      return { bounds, inCaptures };
    },
    hide: () => void user32.DestroyWindow(window),
  };
}
