import { until } from '../native/until.ts';
import { answers, edgesOf, threadStateOf, visibleChildrenOf } from './hwnd.ts';
import { user32 } from './win32.ts';

const corner = edgesOf({ x: 0, y: 0, width: 1, height: 1 });
const glanceMs = 10;
/** A window that reads its messages for so long without painting is one that never does. */
const unpaintedMs = 5000;

/** Children can cover all of a window, which then has nothing to paint. */
function innermostOf(window: number): number {
  const [child] = visibleChildrenOf(window);
  return child ? innermostOf(child) : window;
}

/**
 * A sent message overtakes queued input, so an answer to one proves nothing. But Windows asks a thread to paint only
 * when it has no input left: so this spoils one pixel, and waits until that has been painted.
 */
export async function caughtUp(window: number, signal: AbortSignal): Promise<void> {
  const witnesses = [window, innermostOf(threadStateOf(window).focus || window)];
  for (const witness of witnesses) user32.InvalidateRect(witness, corner, 0);
  const painted = () => witnesses.every((witness) => !user32.GetUpdateRect(witness, null, 0));
  let busyAt = performance.now();
  function isIdle(): boolean {
    if (answers(window, glanceMs)) return painted() || performance.now() > busyAt + unpaintedMs;
    busyAt = performance.now();
    return !user32.IsWindow(window);
  }
  await until(isIdle, signal);
}
