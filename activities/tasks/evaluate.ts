import { messageOf } from '../../artifacts-schema/errors.ts';
import type { Check, Getter, Task, TaskScore } from '../../artifacts-schema/task.ts';
import { Fetched, getterKinds } from './getters.ts';
import { metrics } from './metrics/index.ts';
import { type TaskSite, type Visit, visitOf } from './site.ts';
import { takeSteps } from './steps.ts';
import { requireSupported } from './support.ts';

const shownLength = 200;

const get = async (visit: Visit, getter?: Getter) =>
  getter && getterKinds.get(getter.type)?.get(visit, getter);

function describe(result: unknown): string {
  const text = result === null ? 'nothing' : JSON.stringify(result instanceof Fetched ? result.text : result);
  return text.length > shownLength ? `${text.slice(0, shownLength)}…` : text;
}

async function runCheck(visit: Visit, { metric: name, options, ...getters }: Check) {
  const metric = metrics.get(name);
  if (!metric) throw new Error(`There is no metric ${name}.`);
  const result = await get(visit, getters.result);
  if (result === null) return { metric: name, score: 0, found: describe(result) };
  const expected = await get(visit, getters.expected);
  if (expected === null) throw new Error(`What ${name} expects is not there.`);
  return { metric: name, score: metric.score(result, expected, options), found: describe(result) };
}

/** Runs the getters and metrics alone. */
export async function runChecks(visit: Visit): Promise<TaskScore> {
  const { id, conjunction } = visit.task;
  const decisive = conjunction === 'and' ? 0 : 1;
  const checks: TaskScore['checks'] = [];
  for (const check of visit.task.checks) {
    const checked = await runCheck(visit, check).catch((error: unknown) => {
      throw new Error(`${id} could not be evaluated. ${messageOf(error)}`);
    });
    checks.push(checked);
    if (checked.score === decisive) return { score: decisive, checks };
  }
  const scores = checks.map(({ score }) => score);
  const mean = scores.reduce((sum, score) => sum + score) / scores.length;
  return { score: conjunction === 'and' ? mean : Math.max(...scores), checks };
}

/**
 * Scores what is on the machine, as OSWorld does. `gaveUp` says that the agent called the task impossible.
 * Throws, and gives no score, when the task is unsupported or its evaluator cannot run.
 */
export async function evaluateTask(task: Task, site: TaskSite, { gaveUp = false } = {}): Promise<TaskScore> {
  requireSupported(task);
  if (task.infeasible || gaveUp) return { score: Number(task.infeasible && gaveUp), checks: [] };
  const visit = visitOf(task, site);
  await takeSteps(visit, 'postconfig');
  return runChecks(visit);
}

/** All that the evaluator reads from the machine, unscored. */
export async function resultsOf(task: Task, site: TaskSite): Promise<unknown[]> {
  const visit = visitOf(task, site);
  await takeSteps(visit, 'postconfig');
  return Promise.all(task.checks.map(({ result }) => get(visit, result)));
}
