import { areaOf, intersection, type Rect } from '../../../artifacts-schema/geometry.ts';
import type { WindowInfo } from '../../../artifacts-schema/screen.ts';
import { collage, isBlank, type Pixels } from '../../perception/pixels.ts';
import { Refused } from '../../presence/hands.ts';
import { answers, rectOf } from '../hwnd.ts';
import { drawn } from '../screen.ts';
import { user32 } from '../win32.ts';
import { handleOf } from '../window-list.ts';

export const refusal = (cause: string): Refused =>
  new Refused(`${cause}, so it cannot be driven in the background. Run without background mode.`);

/** Has a window draw itself, covered or not. PrintWindow reports success even when nothing was drawn. */
export function printed(window: WindowInfo, part: Rect): Pixels {
  const withComposedContent = 2;
  const handle = handleOf(window);
  const at = rectOf(handle);
  const draw = (canvas: number) => answers(handle) && user32.PrintWindow(handle, canvas, withComposedContent);
  return collage(part, areaOf(at) > 0 ? [{ pixels: drawn(at, draw), at }] : []);
}

export function requirePicture(window: WindowInfo): void {
  if (isBlank(printed(window, window.bounds)))
    throw refusal(`${window.application} gives a blank picture of its window`);
}

/** What `area` would show with only these windows, topmost first, on the screen. */
export const composed = (area: Rect, windows: WindowInfo[]): Pixels =>
  collage(
    area,
    windows
      .filter(({ frame }) => intersection(frame, area))
      .map((window) => ({ pixels: printed(window, window.frame), at: window.frame }))
      .toReversed(),
  );
