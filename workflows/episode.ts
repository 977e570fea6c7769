import { CancellationScope, executeChild, proxyActivities } from '@temporalio/workflow';
import type { EpisodeActivities } from '../activities/evaluate/home-activities.ts';
import type { DesktopActivities } from '../activities/run/desktop-activities.ts';
import type { EpisodeEnd, EpisodeInput, EpisodeTurn } from '../artifacts-schema/evaluation-progress.ts';
import { workflowTaskTimeout } from '../artifacts-schema/run-progress.ts';
import { tidying, unrepeatable } from './policies.ts';
import { runPack } from './run.ts';

/** Says whether its time ran out. How the run ended is in its log, where the judge reads it. */
async function playRun({ runId, desktopQueue, timeoutMs }: Extract<EpisodeTurn, { status: 'run' }>) {
  const limit = new CancellationScope({ cancellable: true, timeout: timeoutMs });
  const options = { workflowId: runId, workflowTaskTimeout, parentClosePolicy: 'REQUEST_CANCEL' } as const;
  await limit.run(() => executeChild(runPack, { ...options, args: [{ desktopQueue }] })).catch(() => {});
  // An evaluator may send keys of its own, such as the one that saves.
  await CancellationScope.nonCancellable(() =>
    proxyActivities<DesktopActivities>({ ...tidying, taskQueue: desktopQueue }).releaseDesktop(),
  ).catch(() => {});
  return limit.consideredCancelled;
}

/** Reset, run, verify. The store says what is due, so no history can make an episode count twice. */
export async function runEpisode(input: EpisodeInput): Promise<EpisodeEnd> {
  const lab = (summary: string) =>
    proxyActivities<EpisodeActivities>({ ...unrepeatable, taskQueue: input.homeQueue, summary });
  for (;;) {
    let turn = await lab('Reset the desktop and set the task up').prepareEpisode(input);
    if (turn.status === 'run' || turn.status === 'command') {
      if (turn.status === 'command') await lab('Run the external agent').playCommand(input);
      const overdue = turn.status === 'run' && (await playRun(turn));
      turn = await lab('Score the result').judgeEpisode(input, overdue);
    }
    if (turn.status === 'counted' || turn.status === 'held') return turn;
  }
}
