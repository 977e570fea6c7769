import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TaskReset, TaskScore } from '../../artifacts-schema/task.ts';
import { Stage } from '../stage/stage.ts';
import { chosenBy, type Figure, median, rate } from './figure.ts';

const folder = join(import.meta.dirname, '../../studies/families');

type Trial = { result: 'right' | 'halted' | 'wrong'; resetMs: number };

/** The JSON of a command whose exit code may be 1. */
async function resultOf<T>(stage: Stage, ...args: string[]): Promise<T> {
  const { stdout } = await stage.reprise([...args, '--target', stage.target, '--json']);
  const json = JSON.parse(stdout) as T & { error?: { message: string } };
  if (json.error) throw new Error(json.error.message);
  return json;
}

async function tryOn(stage: Stage, family: string, file: string): Promise<Trial> {
  type Ready = { id: string; parameters: Record<string, string>; reset: TaskReset };
  const { id, parameters, reset } = await resultOf<Ready>(stage, 'tasks', 'set-up', file);
  const values = Object.entries(parameters).flatMap(([name, value]) => ['--set', `${name}=${value}`]);
  const { outcome, reason } = await resultOf<{ outcome: string; reason: string }>(
    stage,
    'run',
    family,
    ...values,
  );
  const { score } = await resultOf<TaskScore>(stage, 'tasks', 'evaluate', file);
  const claimed = outcome === 'verified' || outcome === 'completed_unverified';
  const result = !claimed ? 'halted' : score === 1 ? 'right' : 'wrong';
  console.error(`${id}: ${result}${claimed ? '' : `. ${reason}`}`);
  return { result, resetMs: reset.durationMs - reset.applicationMs };
}

async function teachAndTry(stage: Stage, family: string): Promise<Trial[]> {
  const [demonstration = '', ...heldOut] = readdirSync(join(folder, family))
    .filter((name) => name.endsWith('.json'))
    .toSorted()
    .map((name) => join(folder, family, name));
  await resultOf(stage, 'record', family, '--task', demonstration, '--scripted');
  await stage.json('compile', family);
  const confirmed = await stage.reprise(['confirm', family]);
  if (confirmed.code !== 0) {
    console.error(`${family}: ${confirmed.stderr.trim()}`);
    return heldOut.map(() => ({ result: 'halted', resetMs: Number.NaN }));
  }
  const trials = [];
  for (const file of heldOut) trials.push(await tryOn(stage, family, file));
  return trials;
}

export default async function measure(): Promise<Figure[]> {
  const home = mkdtempSync(join(tmpdir(), 'reprise-families-'));
  const stage = new Stage('families', { ...process.env, REPRISE_HOME: home });
  const [figures, all]: [Figure[], Trial[]] = [[], []];
  try {
    for (const family of chosenBy('FAMILIES', readdirSync(folder))) {
      const trials = await teachAndTry(stage, family);
      const right = trials.filter(({ result }) => result === 'right');
      figures.push(rate(`${family}: held-out variants done with no model`, right.length, trials.length));
      all.push(...trials);
    }
  } finally {
    await stage.reprise(['down']);
    rmSync(home, { recursive: true, force: true });
  }
  const wrong = all.filter(({ result }) => result === 'wrong').length;
  const resets = all.map(({ resetMs }) => resetMs).filter(Number.isFinite);
  return [
    ...figures,
    {
      name: 'runs that ended well and failed the evaluator',
      value: wrong,
      unit: `of ${all.length}`,
      goal: '0',
      met: wrong === 0,
    },
    { name: 'reset without application start-up, median', value: median(resets), unit: 'ms' },
  ];
}
