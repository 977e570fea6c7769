import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import { changedAreas } from '../perception/changes.ts';
import type { Session } from './session.ts';
import { Unmet, unmetBy, waitFor } from './waiting.ts';

const stillMs = 80;
const longestGlideMs = 1500;
/** On a busy machine time proves nothing. An application that has answered this often has had its turn to draw. */
export const fewestQuietLooks = 3;

/**
 * Scrolling glides on after the wheel has stopped, and a row found meanwhile would be gone from under the pointer.
 * Says whether anything moved.
 */
export async function awaitStillness(
  session: Pick<Session, 'desktop' | 'signal'>,
  window: WindowInfo,
  area = window.bounds,
): Promise<boolean> {
  const { desktop, signal } = session;
  const first = { frame: await desktop.capture(area), atMs: performance.now(), looks: 0 };
  let last = first;
  await unmetBy(
    waitFor(session, longestGlideMs, async () => {
      await desktop.caughtUp(window, signal);
      const frame = await desktop.capture(area);
      if (changedAreas(last.frame, frame).length > 0) last = { frame, atMs: performance.now(), looks: 0 };
      if (last.looks++ < fewestQuietLooks || performance.now() - last.atMs < stillMs)
        throw new Unmet('The window is still moving.');
    }),
  );
  return last !== first;
}
