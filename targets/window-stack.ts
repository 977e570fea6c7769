import { contains, type Point, relativeTo } from '../artifacts-schema/geometry.ts';
import { isWholeScreen, type WindowInfo } from '../artifacts-schema/screen.ts';
import type { Desktop } from './desktop.ts';
import { blackOut } from './perception/changes.ts';
import type { Pixels } from './perception/pixels.ts';

/** The window that a click would go to. `stack` is topmost first. Tooltips let clicks through. */
export const windowAt = (stack: WindowInfo[], point: Point): WindowInfo | undefined =>
  stack.find((window) => !window.minimized && window.kind !== 'tooltip' && contains(window.frame, point));

/** A window's own pixels. Whatever lies over it is blacked out, since it may be no business of the task. */
export async function captureWindow(
  desktop: Desktop,
  stack: WindowInfo[],
  window: WindowInfo,
): Promise<Pixels> {
  if (isWholeScreen(window)) return desktop.capture(window.bounds);
  const above = stack.slice(
    0,
    Math.max(
      0,
      stack.findIndex(({ id }) => id === window.id),
    ),
  );
  const foreign = above.filter(
    (other) => !other.minimized && (other.application !== window.application || other.kind === 'main'),
  );
  const pixels = await desktop.capture(window.bounds);
  const covers = foreign.map(({ frame }) => relativeTo(frame, window.bounds));
  return covers.length > 0 ? blackOut(pixels, covers) : pixels;
}
