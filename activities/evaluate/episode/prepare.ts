import { Context } from '@temporalio/activity';
import { workMark } from '../../../artifacts-schema/episode.ts';
import { messageOf } from '../../../artifacts-schema/errors.ts';
import type { EpisodeTurn, Hold } from '../../../artifacts-schema/evaluation-progress.ts';
import { hashOf } from '../../store/blobs.ts';
import { closing, joinQueue } from '../../run/turn.ts';
import { isUnderWay } from '../evaluations.ts';
import { changedAmong } from '../frozen-files.ts';
import { commandMarker } from './play-command.ts';
import { accountOfRun, requestRun } from './play-run.ts';
import { awaitProvisions } from './provisions.ts';
import { resetDesktop } from './reset.ts';
import { captureScreen } from './screens.ts';
import { lostTo, type Sitting } from './sitting.ts';

/** The episode must fit even if it, and one on each other desktop, costs as much as the dearest so far. */
async function capFault({ lab, evaluation }: Sitting): Promise<string | undefined> {
  const { capUsd } = evaluation.state;
  if (capUsd === undefined) return undefined;
  const { spentUsd, dearestUsd } = await lab.evaluations.scoreboard(evaluation);
  if (spentUsd + dearestUsd * evaluation.plan.targets.length <= capUsd + 1e-9) return undefined;
  return `$${spentUsd.toFixed(2)} is spent, and more episodes could pass the cap of $${capUsd}.`;
}

async function holdOn(sitting: Sitting): Promise<Hold | undefined> {
  const { lab, evaluation, spec } = sitting;
  if (!isUnderWay(evaluation.state)) return 'stopped';
  const [changed] = await changedAmong(spec.frozen);
  const note = changed
    ? `${changed} has changed since the plan froze it. Put it back and resume, or plan again.`
    : await capFault(sitting);
  if (note === undefined) return undefined;
  await lab.evaluations.note(evaluation.id, note);
  return changed ? 'changed' : 'capped';
}

/** The desktop is the episode's from the reset to the score, and so is a folder that other desktops also reset. */
async function awaitTurns(sitting: Sitting): Promise<void> {
  const { client } = Context.current();
  const roots = sitting.spec.resets.flatMap((reset) =>
    reset.type === 'files' && !reset.root.includes(workMark) && !sitting.spec.task ? reset.root : [],
  );
  const folders = roots.toSorted().map((root) => `files/${hashOf(Buffer.from(root)).slice(0, 16)}`);
  for (const wanted of [(await sitting.ground()).desktop, ...folders])
    for (const ahead of await joinQueue(sitting.lab.records.store, client, wanted, sitting.id))
      await closing(client, ahead, sitting.signal);
}

/** What an execution that was stopped or terminated left behind. */
async function clearAway(sitting: Sitting): Promise<EpisodeTurn> {
  await sitting.lab.endPrograms(commandMarker(sitting));
  const { runId } = sitting.jot({});
  if (runId) sitting.jot({ play: (await accountOfRun(sitting, runId))?.play });
  return sitting.cutShort('The episode was stopped before it had a score.');
}

async function makeReady(sitting: Sitting): Promise<EpisodeTurn | undefined> {
  const lack = await awaitProvisions(sitting);
  const unreachable = await sitting.ground().then(() => undefined, messageOf);
  if (unreachable === undefined) await awaitTurns(sitting);
  await sitting.begin();
  const fault = lack ?? unreachable;
  const failure =
    fault === undefined ? await resetDesktop(sitting) : ({ phase: 'set-up', message: fault } as const);
  if (failure) return sitting.count(lostTo(failure));
  const ground = await sitting.ground();
  // With no reset, nothing has started the sandbox yet. A desktop that is away is for the player to find.
  await ground.agent().catch(() => {});
  const sandbox = await ground.sandbox();
  await sitting.note({ stage: 'ready', sandbox, screens: { before: await captureScreen(sitting) } });
  return undefined;
}

/** Resets the desktop and sets the task up, unless something holds the episode back, and says who plays. */
export async function prepare(sitting: Sitting): Promise<EpisodeTurn> {
  const ended = await sitting.ending();
  if (ended) return ended;
  if (sitting.episode.attempt && !sitting.attempt) return clearAway(sitting);
  if (!sitting.attempt || sitting.attempt.stage === 'resetting') {
    const hold = await holdOn(sitting);
    const turn = hold ? ({ status: 'held', hold } as const) : await makeReady(sitting);
    if (turn) return turn;
  }
  return sitting.spec.player.kind === 'command'
    ? { status: 'command' }
    : requestRun(sitting, sitting.spec.player);
}
