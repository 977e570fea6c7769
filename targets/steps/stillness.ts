import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import { changedAreas } from '../perception/changes.ts';
import type { Session } from './session.ts';
import { Unmet, unmetBy, waitFor } from './waiting.ts';

const stillMs = 80;
const longestGlideMs = 1500;
const fewestLateLooks = 3;

/**
 * Says when an application that shows nothing new is not going to. On a busy machine time alone proves nothing: it may
 * answer at once and draw a frame later. So the time runs from its first answer, and it must answer several times after that.
 */
export class Quiet {
  private sinceMs: number | undefined;
  private lateLooks = 0;

  /** To be asked after each answer that brought no change. */
  hasLasted(ms: number): boolean {
    this.sinceMs ??= performance.now();
    return performance.now() - this.sinceMs >= ms && ++this.lateLooks >= fewestLateLooks;
  }
}

/** Scrolling glides on after the wheel has stopped, and a row found meanwhile would be gone from under the pointer. */
export async function awaitStillness(
  session: Pick<Session, 'desktop' | 'signal'>,
  window: WindowInfo,
  area = window.bounds,
  forMs = stillMs,
): Promise<void> {
  const { desktop, signal } = session;
  let last = { frame: await desktop.capture(area), quiet: new Quiet() };
  await unmetBy(
    waitFor(session, longestGlideMs, async () => {
      await desktop.caughtUp(window, signal);
      const frame = await desktop.capture(area);
      if (changedAreas(last.frame, frame).length > 0) last = { frame, quiet: new Quiet() };
      if (!last.quiet.hasLasted(forMs)) throw new Unmet('The window is still moving.');
    }),
  );
}
