import { setTimeout as pause } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../artifacts-schema/errors.ts';
import type { TaskProof } from '../../artifacts-schema/task-family.ts';
import type { Task, TaskScore } from '../../artifacts-schema/task.ts';
import type { Values } from '../../artifacts-schema/template.ts';
import { evaluateTask, resultsOf } from './evaluate.ts';
import type { Script } from './family.ts';
import { type Player, playScript } from './play-script.ts';
import { setUpTask } from './set-up.ts';
import type { TaskSite } from './site.ts';

const savingPatienceMs = 30_000;
const betweenLooksMs = 200;

/** Waits until what the evaluator reads has changed and stays as it is, so that half a file is not scored. */
async function awaitChange(look: () => Promise<unknown>, untouched: unknown): Promise<boolean> {
  let last = untouched;
  for (const deadline = Date.now() + savingPatienceMs; Date.now() < deadline; await pause(betweenLooksMs)) {
    const now = await look();
    if (!isDeepStrictEqual(now, untouched) && isDeepStrictEqual(now, last)) return true;
    last = now;
  }
  return false;
}

/**
 * Scores a task untouched, after its family's near miss, and after its script, in the real application.
 * A near miss that changed nothing would prove nothing, and so is a fault.
 */
export async function proveTask(
  task: Task,
  script: Script,
  site: TaskSite,
  player: Player,
): Promise<TaskProof> {
  const scores: TaskProof['scores'] = {};
  const look = () => resultsOf(task, site);

  async function scoreAfter(what: string, values: Values): Promise<TaskScore> {
    await setUpTask(task, site);
    scores.untouched ??= (await evaluateTask(task, site)).score;
    const untouched = await look();
    await playScript(player, { steps: script.steps, values });
    if (!(await awaitChange(look, untouched)))
      throw new Error(`The ${what} changed nothing that the evaluator reads.`);
    return evaluateTask(task, site);
  }
  try {
    scores.nearMiss = (await scoreAfter('near miss', script.nearMiss)).score;
    if (scores.untouched === 1) throw new Error('The evaluator passes an untouched desktop.');
    if (scores.nearMiss === 1) throw new Error('The evaluator passes the near miss.');
    const { score, checks } = await scoreAfter('script', script.values);
    scores.right = score;
    if (score !== 1)
      throw new Error(`The evaluator does not pass the script's result: ${checks.at(-1)?.found}`);
    return { id: task.id, scores };
  } catch (error) {
    player.signal?.throwIfAborted();
    return { id: task.id, scores, fault: messageOf(error) };
  }
}
