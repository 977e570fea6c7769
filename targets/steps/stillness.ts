import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import { changedAreas } from '../perception/changes.ts';
import type { Session } from './session.ts';
import { Unmet, unmetBy, waitFor } from './waiting.ts';

const stillMs = 80;
const longestGlideMs = 1500;

/** Scrolling glides on after the wheel has stopped, and a row found meanwhile would be gone from under the pointer. */
export async function awaitStillness(
  session: Pick<Session, 'desktop' | 'signal'>,
  window: WindowInfo,
): Promise<void> {
  let last = { frame: await session.desktop.capture(window.bounds), atMs: performance.now() };
  await unmetBy(
    waitFor(session, longestGlideMs, async () => {
      const frame = await session.desktop.capture(window.bounds);
      if (changedAreas(last.frame, frame).length > 0) last = { frame, atMs: performance.now() };
      if (performance.now() - last.atMs < stillMs) throw new Unmet('The window is still moving.');
    }),
  );
}
