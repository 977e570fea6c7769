import { setTimeout as pause } from 'node:timers/promises';
import type { Desktop } from '../desktop.ts';
import { reportLagMs } from './lookout.ts';
import { awaitStillness } from '../steps/stillness.ts';
import type { Recording } from './recording.ts';

/** How long the screen must be still, and how long to wait for that, since a clock never is. */
export type Stillness = { quietMs: number; longestMs: number };

const applicationPatienceMs = 10_000;

/** Resolves once the application has handled all input so far, and the recorder has seen what became of it. */
export async function catchUp(desktop: Desktop, recording: Recording, stillness: Stillness): Promise<void> {
  const { lookout } = recording;
  await pause(reportLagMs);
  await recording.written();
  const focused = (await desktop.windows()).find((window) => window.focused);
  if (focused) await desktop.caughtUp(focused, AbortSignal.timeout(applicationPatienceMs));
  const from = recording.takeNews() ? performance.now() : 0;
  const lastMs = performance.now() + stillness.longestMs;
  const remainingMs = () =>
    Math.min(lastMs, Math.max(from, lookout.changedAtMs) + stillness.quietMs) - performance.now();
  do {
    await pause(Math.max(0, remainingMs()));
    await lookout.look();
  } while (remainingMs() > 0);
  await lookout.readTrees(applicationPatienceMs);
  await recording.written();
}

/** Paces a script that is not being recorded. */
export async function settle(desktop: Desktop, signal: AbortSignal): Promise<void> {
  const focused = (await desktop.windows()).find((window) => window.focused);
  if (focused) await awaitStillness({ desktop, signal }, focused);
}
