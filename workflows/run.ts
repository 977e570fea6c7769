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
export async function runPack({ desktopQueue }: RunInput): Promise<RunResult> {
  const ending = await walk(desktopQueue).then(
    (): Ending => 'finished',
    (error: unknown): Ending => (isCancellation(error) ? 'canceled' : 'broken'),
  );
  const result = await CancellationScope.nonCancellable(async () => {
    const written = await writeReceipt(ending, workflowInfo().startTime.toISOString());
    const { leaveDesktop } = proxyActivities<DesktopActivities>({ ...tidying, taskQueue: desktopQueue });
    await leaveDesktop().catch(() => {});
    return written;
  });
  if (result.outcome === 'canceled' && CancellationScope.current().consideredCancelled) {
    throw new CancelledFailure(`Stopped. The receipt is ${result.receipt}.`);
  }
  return result;
}

async function walk(taskQueue: string): Promise<void> {
  /** After a pause the same thing is asked again, and the desktop reads the screen anew. */
  async function ask(summary: string, activity: (desktop: DesktopActivities) => Promise<Progress>) {
    for (;;) {
      const progress = await activity(proxyActivities({ ...journaled, taskQueue, summary }));
      if (progress.status !== 'paused') return progress;
      await awaitResume(taskQueue, progress.pause);
    }
  }
  const take = ({ step, visit, summary }: Exit) => ask(summary, (desktop) => desktop.takeStep({ step, visit }));
  const choose = () => ask('Choose the way that fits the screen', (desktop) => desktop.chooseStep());

  let progress = await ask('Take the desktop and find the application', (desktop) => desktop.beginRun());
  while (progress.status === 'ready') {
    const [first, ...others] = progress.exits;
    progress = await (first && others.length === 0 ? take(first) : choose());
  }
  if (progress.status === 'walked') await ask('Check the result', (desktop) => desktop.checkRun());
}
