import type { Play } from '../../../artifacts-schema/episode.ts';
import { messageOf } from '../../../artifacts-schema/errors.ts';
import type { EpisodeTurn } from '../../../artifacts-schema/evaluation-progress.ts';
import { commandMarker } from './play-command.ts';
import { accountOfRun } from './play-run.ts';
import { runProgram } from './programs.ts';
import { captureScreen } from './screens.ts';
import { scoreTask } from './tasks.ts';
import { type Judged, lostTo, type Sitting, thisWorker } from './sitting.ts';

const scored = (scoredBy: Judged['scoredBy'], score: number, reason: string): Judged => ({
  verdict: score >= 1 ? 'passed' : 'failed',
  ...{ score, scoredBy, reason },
});

/** A player's claim never makes a pass. */
async function score(sitting: Sitting, { claim, reason, run }: Play): Promise<Judged> {
  const { task, check } = sitting.spec;
  const withCause = (found: string) => (claim === 'done' ? found : `${found} ${reason}`);
  if (task) {
    const found = await scoreTask(sitting, task, claim === 'infeasible');
    return scored('task', found.score, withCause(found.reason));
  }
  if (check) {
    const { code, ending } = await runProgram(sitting, check);
    if (code !== 0 && code !== 1) throw new Error(`The check ${ending}`);
    return scored('check', 1 - code, withCause(`The check ${ending}`));
  }
  if (claim !== 'done') return scored('verifier', 0, reason);
  return run?.outcome === 'verified' ? scored('verifier', 1, reason) : { verdict: 'unverified', reason };
}

/** Notes what the run did, and ends the attempt if that was not a fair try. */
async function settleRun(
  sitting: Sitting,
  runId: string,
  overdue: boolean,
): Promise<EpisodeTurn | undefined> {
  const account = await accountOfRun(sitting, runId);
  if (!account) return sitting.cutShort('The run did not start.');
  const { play, receipt, failure, wait } = account;
  const { worker } = sitting.jot({ play, phases: { runMs: receipt.durationMs } });
  if (receipt.outcome === 'canceled' && !overdue) return { status: 'held', hold: 'stopped' };
  const isLost = overdue || failure !== undefined;
  if (isLost && worker !== thisWorker) return sitting.cutShort('The worker was restarted during the run.');
  // To need an approval is the player's own doing.
  if (overdue && wait && wait.kind !== 'approval')
    return sitting.count(lostTo({ phase: 'run', message: `The run waited in vain. ${wait.message}` }));
  if (overdue && play.claim !== 'done') play.reason = `The run took over ${sitting.spec.timeoutSeconds} s.`;
  return failure && sitting.count(lostTo(failure));
}

async function interruption(sitting: Sitting, overdue: boolean): Promise<EpisodeTurn | undefined> {
  const { runId, sandbox, stage } = sitting.jot({});
  if (sandbox !== (await (await sitting.ground()).sandbox())) {
    if (runId) sitting.jot({ play: (await accountOfRun(sitting, runId))?.play });
    await sitting.lab.endPrograms(commandMarker(sitting));
    return sitting.cutShort('The sandbox was stopped during the episode.');
  }
  if (runId) return settleRun(sitting, runId, overdue);
  if (stage === 'played') return undefined;
  await sitting.lab.endPrograms(commandMarker(sitting));
  return sitting.cutShort('The worker was restarted while the agent ran.');
}

/** Scores the desktop as the player left it, and gives the episode its one result. */
export async function judge(sitting: Sitting, overdue: boolean): Promise<EpisodeTurn> {
  const ended = await sitting.ending();
  if (ended || !sitting.attempt) return ended ?? { status: 'again' };
  const cut = await interruption(sitting, overdue);
  const { play } = sitting.attempt ?? {};
  if (cut || !play) return cut ?? { status: 'again' };
  const started = Date.now();
  const after = await captureScreen(sitting);
  const judged = await score(sitting, play).catch((error: unknown) =>
    lostTo({ phase: 'verify', message: `The episode could not be scored. ${messageOf(error)}` }),
  );
  sitting.jot({ screens: { after }, phases: { verifyMs: Date.now() - started } });
  return sitting.count(judged);
}
