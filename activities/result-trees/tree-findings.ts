import { existsSync } from 'node:fs';
import { basename, dirname, relative, resolve, sep } from 'node:path';
import { group } from 'd3-array';
import pMap from 'p-map';
import { z } from 'zod';
import { BridgeReply } from '../../artifacts-schema/bridge.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { TidyEpisode } from '../../artifacts-schema/study/report.ts';
import type { Findings } from '../evaluate/report/analyse.ts';
import { SpecFile } from '../evaluate/spec-file.ts';
import { findResults, type ResultFolder } from './find-results.ts';
import { readResult, type TaskResult } from './read-result.ts';

/** One pass over the tasks, by `domain/id`. */
type Run = Map<string, ResultFolder>;
type Slot = Pick<TidyEpisode, 'task' | 'family' | 'condition' | 'repetition'> & { folder?: string };

const repeatName = /^(run|repeat|trial)?[-_]?\d+$/i;

const TaskList = z.record(z.string(), z.array(z.string()));

function labelled(given: string): { label?: string; root: string } {
  const [, label, folder = given] = (existsSync(given) ? undefined : /^([^=]+)=(.+)$/s.exec(given)) ?? [];
  return { label, root: resolve(folder) };
}

/** A run's path without the number of its repeat, which Trace2Task puts in the name of the agent's folder. */
const kindOf = (root: string, run: string): string[] =>
  relative(root, run)
    .split(sep)
    .filter((name) => !repeatName.test(name))
    .map((name) => name.replace(/^trace2task-(.+)-r[1-9]\d*$/, '$1'));

/** Runs whose paths differ in more than a number are of different agents or settings, and must not be pooled. */
async function runsIn(given: string): Promise<{ condition: string; path: string; run: Run }[]> {
  const { label, root } = labelled(given);
  const byRun = group((await findResults(root)).results, ({ folder }) => dirname(dirname(folder)));
  if (byRun.size === 0)
    throw new UsageError(
      `${root} holds no results. Name a folder with DOMAIN/ID/result.txt somewhere in it.`,
    );
  const kinds = [...byRun.keys()].map((path) => kindOf(root, path));
  const isMixed = new Set(kinds.map((names) => names.join('/'))).size > 1;
  function conditionOf(path: string): string {
    const telling = kindOf(root, path).filter((name, place) => kinds.some((other) => other[place] !== name));
    return isMixed
      ? [label, ...telling].filter(Boolean).join('/') || basename(root)
      : (label ?? basename(root));
  }
  return [...byRun]
    .toSorted(([a], [b]) => a.localeCompare(b, 'en', { numeric: true }))
    .map(([path, results]) => ({
      ...{ path, condition: conditionOf(path) },
      run: new Map(results.map((found) => [`${found.domain}/${found.id}`, found])),
    }));
}

async function runsByCondition(given: string[]): Promise<Map<string, Run[]>> {
  const [byCondition, seen] = [new Map<string, Run[]>(), new Set<string>()];
  for (const { condition, path, run } of (await Promise.all(given.map(runsIn))).flat()) {
    if (seen.has(path)) throw new UsageError(`${path} is given twice, and would count twice.`);
    seen.add(path);
    byCondition.set(condition, [...(byCondition.get(condition) ?? []), run]);
  }
  return byCondition;
}

/** With no list, a task that any run has is expected of all, so that what is missing shows as not run. */
function slotsOf(byCondition: Map<string, Run[]>, list?: z.infer<typeof TaskList>): Slot[] {
  const expected = list
    ? Object.entries(list).flatMap(([domain, ids]) => ids.map((id) => ({ domain, id })))
    : [...byCondition.values()].flat().flatMap((run) => [...run.values()]);
  const tasks = new Map(expected.map(({ domain, id }) => [`${domain}/${id}`, domain]));
  return [...byCondition].flatMap(([condition, runs]) =>
    runs.flatMap((run, index) =>
      Array.from(tasks, ([task, family]) => ({
        ...{ task, family, condition, repetition: index + 1 },
        folder: run.get(task)?.folder,
      })),
    ),
  );
}

function bridgeReplyIn(said = ''): BridgeReply | undefined {
  try {
    return BridgeReply.parse(JSON.parse(said));
  } catch {
    return undefined;
  }
}

/** The bridge does a whole task in one of the runner's steps, and says what that took. */
function effortOf({ steps, turns, costUsd }: TaskResult): Partial<TidyEpisode> {
  const last = steps?.at(-1);
  const reply = bridgeReplyIn(last?.said);
  if (reply) {
    const {
      claim,
      reason,
      actions,
      modelCalls: model_calls,
      costUsd: cost_usd,
      runId: run_id,
      runMs: run_ms,
    } = reply;
    return { claim, reason, actions, model_calls, cost_usd, run_id, run_ms };
  }
  if (!steps) return {};
  return {
    claim: last?.kind === 'done' ? 'done' : last?.kind === 'fail' ? 'infeasible' : 'halted',
    actions: steps.filter(({ kind }) => kind !== 'done' && kind !== 'fail').length,
    ...{ model_calls: turns, cost_usd: costUsd },
  };
}

function outcomeOf(result: TaskResult): Partial<TidyEpisode> {
  const { score, crash } = result;
  if (score !== undefined) return { ...effortOf(result), score, verdict: score >= 1 ? 'passed' : 'failed' };
  return crash === undefined ? {} : { verdict: 'infrastructure', failure_phase: 'run', reason: crash };
}

/**
 * Each of `given` is `[LABEL=]FOLDER`. A label is a condition, and its runs are repetitions. `taskList` is a file such
 * as OSWorld's test_all.json.
 */
export async function treeFindings(given: string[], taskList?: string): Promise<Findings> {
  const list = taskList ? (await SpecFile.read(resolve(taskList), TaskList)).content : undefined;
  const byCondition = await runsByCondition(given);
  const episodeOf = async ({ folder, ...slot }: Slot, index: number): Promise<TidyEpisode> => ({
    ...{ episode: index + 1, ...slot },
    ...(folder === undefined ? {} : outcomeOf(await readResult(folder))),
  });
  const episodes = await pMap(slotsOf(byCondition, list), episodeOf, { concurrency: 16 });
  const partial = episodes.filter(({ score = 0 }) => score > 0 && score < 1).length;
  const caveats = [
    'These were run elsewhere. Nothing shows that they had the same tasks, budgets or machines.',
    ...(list ? [] : ['A task that no tree has is not counted. To count those, give --task-list.']),
    ...(partial > 0
      ? [`Partial scores: ${partial}. They are failures here, and the benchmarks add them to a mean.`]
      : []),
  ];
  const title = [...byCondition.keys()].join(', ');
  return { heading: { name: 'results', title, spentUsd: null }, episodes, caveats };
}
