import {
  CancellationScope,
  CancelledFailure,
  isCancellation,
  proxyActivities,
  proxyLocalActivities,
  workflowInfo,
} from '@temporalio/workflow';
import type { DesktopActivities } from '../activities/run/desktop-activities.ts';
import type { ReceiptActivities } from '../activities/run/receipt.ts';
import type { Ending, Exit, Progress, RunInput, RunResult } from '../artifacts-schema/run-progress.ts';
import { awaitResume } from './pause.ts';
import { bookkeeping, journaled, tidying } from './policies.ts';

const { writeReceipt } = proxyLocalActivities<ReceiptActivities>(bookkeeping);

/** Walks a pack's graph on one desktop, has the result checked, and always ends with a receipt. */
export async function runPack({ desktopQueue, first }: RunInput): Promise<RunResult> {
  const result = await walk(desktopQueue, first).catch((error: unknown) =>
    CancellationScope.nonCancellable(() =>
      windUp(desktopQueue, isCancellation(error) ? 'canceled' : 'broken'),
    ),
  );
  if (result.outcome === 'canceled' && CancellationScope.current().consideredCancelled) {
    throw new CancelledFailure(`Stopped. The receipt is ${result.receipt}.`);
  }
  return result;
}

/** Needs no desktop, which may be why the run could not close itself. */
async function windUp(taskQueue: string, ending: Ending): Promise<RunResult> {
  const result = await writeReceipt(ending);
  await proxyActivities<DesktopActivities>({ ...tidying, taskQueue })
    .leaveDesktop()
    .catch(() => {});
  return result;
}

async function walk(taskQueue: string, first?: Exit): Promise<RunResult> {
  /** After a pause the same thing is asked again, and the desktop reads the screen anew. */
  async function ask(summary: string, activity: (desktop: DesktopActivities) => Promise<Progress>) {
    for (;;) {
      const progress = await activity(proxyActivities({ ...journaled, taskQueue, summary }));
      if (progress.status !== 'paused') return progress;
      await awaitResume(taskQueue, progress.pause);
    }
  }
  const take = ({ step, visit, summary }: Exit, startedAt?: string) =>
    ask(summary, (desktop) => desktop.takeStep({ step, visit }, startedAt));
  const choose = () => ask('Choose the way that fits the screen', (desktop) => desktop.chooseStep());

  const startedAt = workflowInfo().startTime.toISOString();
  const begin = () =>
    ask('Take the desktop and find the application', (desktop) => desktop.beginRun(startedAt));
  const check = () => ask('Check the result', (desktop) => desktop.checkRun());

  let progress = await (first ? take(first, startedAt) : begin());
  while (progress.status !== 'ended') {
    if (progress.status === 'ready') {
      const [exit, ...others] = progress.exits;
      progress = await (exit && others.length === 0 ? take(exit) : choose());
    } else if (progress.status === 'planning')
      progress = await ask(progress.summary, (desktop) => desktop.improvise());
    else progress = await (progress.status === 'starting' ? begin() : check());
  }
  return progress.result ?? windUp(taskQueue, 'broken');
}
