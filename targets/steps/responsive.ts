import type { Desktop } from '../desktop.ts';
import { describeWindow } from './run-windows.ts';
import { longestStallMs } from './session.ts';
import { Hopeless } from './waiting.ts';

/** The same desktop, on which waiting for a frozen application ends in a halt instead of lasting for ever. */
export const expectingAnswers = (desktop: Desktop): Desktop => ({
  ...desktop,
  async caughtUp(window, signal) {
    const deadline = AbortSignal.timeout(longestStallMs);
    await desktop.caughtUp(window, AbortSignal.any([signal, deadline]));
    if (deadline.aborted) throw new Hopeless(`${describeWindow(window)} has stopped responding.`);
  },
});
