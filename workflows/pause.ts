import { defineSignal, proxyActivities, setCurrentDetails, setHandler } from '@temporalio/workflow';
import type { DesktopActivities } from '../activities/run/desktop-activities.ts';
import { resumeSignalName } from '../artifacts-schema/run-progress.ts';
import { journaled } from './policies.ts';

const resumeSignal = defineSignal<[pause: unknown]>(resumeSignalName);

/** Resolves at a signal that names this pause. A reset sends old signals again, and those name older pauses. */
export async function resumeSignaled(pause: string, why: string): Promise<void> {
  setCurrentDetails(
    `${why} To go on, send the signal \`${resumeSignalName}\` with the input \`"${pause}"\`.`,
  );
  await new Promise<void>((resolve) =>
    setHandler(resumeSignal, (named) => {
      if (named === pause) resolve();
    }),
  );
}

/** Ends when the desktop's pause does, whether a person ended it at the desktop, by command or by signal. */
export async function awaitResume(taskQueue: string, pause: string): Promise<void> {
  const desktop = proxyActivities<DesktopActivities>({ ...journaled, taskQueue });
  // If the pause cannot be ended, the wait below goes on and a person can still use the command.
  resumeSignaled(pause, 'Paused, because a person is using the desktop.')
    .then(() => desktop.endPause(pause))
    .catch(() => {});
  await desktop.awaitPauseEnd.executeWithOptions({ summary: `Wait for a person to resume ${pause}` }, []);
  setHandler(resumeSignal, () => {});
  setCurrentDetails('');
}
