import {
  CancellationScope,
  condition,
  continueAsNew,
  defineSignal,
  executeChild,
  isCancellation,
  proxyActivities,
  proxyLocalActivities,
  setCurrentDetails,
  setHandler,
  sleep,
  uuid4,
} from '@temporalio/workflow';
import type { EvaluationActivities } from '../activities/evaluate/evaluation-activities.ts';
import type { EpisodeActivities } from '../activities/evaluate/home-activities.ts';
import {
  type EpisodeEnd,
  episodeId,
  type EvaluationEnding,
  type Hold,
  type Page,
  pauseSignalName,
} from '../artifacts-schema/evaluation-progress.ts';
import { resumeSignalName, workflowTaskTimeout } from '../artifacts-schema/run-progress.ts';
import { runEpisode } from './episode.ts';
import { bookkeeping, journaled } from './policies.ts';

const { claimEvaluation, noteEvaluationPause } = proxyLocalActivities<EvaluationActivities>(bookkeeping);

const pauseSignal = defineSignal(pauseSignalName);
const resumeSignal = defineSignal<[pause?: unknown]>(resumeSignalName);

type Claim = Omit<Page, 'due'>;

/** `failures` counts the episodes that were lost to infrastructure one after another. */
type Course = { failures: number; pause?: { id: string; why?: string }; hold?: Hold };

/**
 * Runs the episodes of a suite, a study or a set of rollouts that have no result yet. `name` is an evaluation's id, or
 * a study's name. The other arguments are for continuing as new.
 */
export async function runEvaluation(
  name: string,
  claimed?: Claim,
  course: Course = { failures: 0 },
): Promise<{ status: EvaluationEnding }> {
  setHandler(pauseSignal, () => void (course.pause ??= { id: uuid4(), why: 'Someone paused it.' }));
  // A resume acts on no desktop, and whatever held an episode is checked again, so it need not name the pause.
  setHandler(resumeSignal, (named) => {
    if (!named || named === course.pause?.id) [course.pause, course.failures] = [undefined, 0];
  });
  const claim = claimed ?? (await claimEvaluation(name));
  const home = proxyActivities<EpisodeActivities>({ ...journaled, taskQueue: claim.homeQueue });
  const [served] = await Promise.allSettled([
    home.dueEpisodes(claim.id).then((due) => servePage({ ...claim, due }, course)),
  ]);
  const status = served.status === 'fulfilled' ? served.value : 'stopped';
  if (status === 'unfinished') return continueAsNew<typeof runEvaluation>(name, claim, course);
  await CancellationScope.nonCancellable(() => home.finishEvaluation(claim.id, status));
  if (served.status === 'rejected') throw served.reason;
  return { status };
}

/** The name under which a person starts a planned study. */
export const runStudy = runEvaluation;

async function servePage(page: Page, course: Course): Promise<EvaluationEnding | 'unfinished'> {
  if (page.due.length === 0) return 'finished';
  setCurrentDetails(`To pause between episodes, send the signal \`${pauseSignalName}\`.`);
  const lanes = Array.from({ length: page.lanes }, (_, lane) => serveLane(page, lane, course));
  for (const lane of await Promise.allSettled(lanes)) if (lane.status === 'rejected') throw lane.reason;
  if (course.hold === 'stopped' || course.hold === 'capped') return course.hold;
  if (course.pause) await outlastPause(page, course);
  return 'unfinished';
}

async function serveLane(page: Page, lane: number, course: Course): Promise<void> {
  while (!course.pause && !course.hold) {
    const number = page.due.shift();
    if (number === undefined) return;
    const end = await play(page, number, lane);
    if (end?.status === 'counted') course.failures = end.infrastructure ? course.failures + 1 : 0;
    else if (end?.hold === 'changed') course.pause ??= { id: uuid4() };
    else if (end) course.hold = end.hold;
    if (course.failures >= (page.pauseAfter ?? Infinity)) {
      const why = `${course.failures} episodes were lost to infrastructure one after another.`;
      course.pause ??= { id: uuid4(), why };
    }
  }
}

/** Nothing if its workflow was terminated, or an earlier one is still closing. It is then due on the next page. */
async function play({ id, homeQueue }: Page, number: number, lane: number): Promise<EpisodeEnd | undefined> {
  try {
    return await executeChild(runEpisode, {
      workflowId: episodeId(id, number),
      args: [{ evaluation: id, number, lane, homeQueue }],
      workflowTaskTimeout,
      parentClosePolicy: 'REQUEST_CANCEL',
    });
  } catch (error) {
    if (CancellationScope.current().consideredCancelled) throw error;
    if (isCancellation(error)) return { status: 'held', hold: 'stopped' };
    await sleep('1s');
    return undefined;
  }
}

async function outlastPause({ id }: Page, course: Course): Promise<void> {
  const why = course.pause?.why ?? 'A frozen file has changed.';
  setCurrentDetails(`Paused. ${why} To go on, send the signal \`${resumeSignalName}\`.`);
  await noteEvaluationPause(id, course.pause);
  await condition(() => !course.pause);
  await noteEvaluationPause(id);
}
