import { intersection, relativeTo, type Rect } from '../../../artifacts-schema/geometry.ts';
import type { WindowInfo } from '../../../artifacts-schema/screen.ts';
import { boundsOf, crop, isBlank, type Pixels } from '../../perception/pixels.ts';
import { Refused } from '../../presence/hands.ts';
import { answers, rectOf } from '../hwnd.ts';
import { drawn } from '../screen.ts';
import { user32 } from '../win32.ts';
import { handleOf } from '../window-list.ts';

export const refusal = (cause: string): Refused =>
  new Refused(`${cause}, so it cannot be driven in the background. Run without background mode.`);

/** Has a window draw itself, covered or not. PrintWindow reports success even when nothing was drawn. */
export function printed(window: WindowInfo): { pixels: Pixels; place: Rect } {
  const withComposedContent = 2;
  const handle = handleOf(window);
  const place = rectOf(handle);
  const pixels = drawn(
    place,
    (canvas) => answers(handle) && user32.PrintWindow(handle, canvas, withComposedContent),
  );
  return { pixels, place };
}

export function requirePicture(window: WindowInfo): void {
  const { pixels, place } = printed(window);
  const content = intersection(relativeTo(window.bounds, place), boundsOf(pixels));
  if (!content || isBlank(crop(pixels, content)))
    throw refusal(`${window.application} gives a blank picture of its window`);
}

/** What `area` would show with only these windows, topmost first, on the screen. */
export function composed(area: Rect, windows: WindowInfo[]): Pixels {
  const canvas = drawn(area, () => {});
  for (const window of windows.toReversed()) {
    const part = intersection(window.frame, area);
    if (!part) continue;
    const { pixels, place } = printed(window);
    const shown = intersection(part, place);
    if (!shown) continue;
    const { data, width } = crop(pixels, relativeTo(shown, place));
    const { x, y } = relativeTo(shown, area);
    for (let row = 0; row < shown.height; row++)
      canvas.data.set(
        data.subarray(row * width * 4, (row + 1) * width * 4),
        ((y + row) * area.width + x) * 4,
      );
  }
  return canvas;
}
