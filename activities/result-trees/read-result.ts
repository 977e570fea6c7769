import { readdir } from 'node:fs/promises';
import { join, win32 } from 'node:path';
import pMap from 'p-map';
import { z } from 'zod';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { RolloutStep } from '../../artifacts-schema/optimize/rollout.ts';
import { kindOf, pointOf } from './actions.ts';
import { parseJsonAt, readPlainText } from './plain-files.ts';

/** `picture` is the path of the screen after the action. */
export type ResultStep = Omit<RolloutStep, 'frame' | 'before'> & { picture?: string };

export type TaskResult = {
  /** Absent if the run was never scored, which is not a score of 0. */
  score?: number;
  crash?: string;
  instruction?: string;
  /** The path of the screen before the first action. The stock OSWorld loop keeps none. */
  start?: string;
  /** Absent if there is no trajectory. */
  steps?: ResultStep[];
  /** Calls of the agent. Several actions may come of one. */
  turns: number;
  costUsd?: number;
  timestamps: string[];
};

const Row = z.record(z.string(), z.unknown());
type Row = z.infer<typeof Row>;

const mostRows = 5000;
const longestText = 4000;
const sayings = ['plan', 'executor_plan', 'response', 'natural_language_action', 'plan_result'];
const pictures = ['screenshot_file', 'screenshot'];
// A reward would tell the Validator the score.
const untold = new Set([
  ...[...sayings, ...pictures, 'action', 'step_num', 'action_timestamp', 'cost_usd'],
  ...['reward', 'score', 'result', 'done', 'info', 'instruction'],
]);

const textOf = (value: unknown) =>
  (typeof value === 'string' ? value : (JSON.stringify(value ?? undefined) ?? '')).slice(0, longestText);

function scoreIn(path: string, text: string): number {
  // Python prints a metric's boolean with a capital.
  const written = parseJsonAt(
    path,
    text.trim().replace(/^(True|False)$/, (flag) => flag.toLowerCase()),
  );
  const { score, reward, result } = Row.safeParse(written).data ?? { score: written };
  const value = score ?? reward ?? result;
  if (typeof value === 'boolean' || (typeof value === 'number' && value >= 0 && value <= 1))
    return Number(value);
  throw new UsageError(`${path} holds no score from 0 to 1.`);
}

function rowsIn(path: string, text: string): Row[] {
  const lines = text.split('\n');
  if (lines.length > mostRows) throw new UsageError(`${path} has over ${mostRows} lines.`);
  return lines.flatMap((line, index) => {
    if (line.trim() === '') return [];
    const { data } = Row.safeParse(parseJsonAt(`Line ${index + 1} of ${path}`, line));
    if (!data || !('action' in data || 'Error' in data))
      throw new UsageError(`Line ${index + 1} of ${path} is not an object with an "action".`);
    return [data];
  });
}

/** Only the file's own name is used, so that a row cannot point out of its folder. */
function pictureOf(folder: string, row?: Row): string | undefined {
  const name = pictures.map((key) => row?.[key]).find((value) => typeof value === 'string' && value);
  return name ? join(folder, win32.basename(textOf(name))) : undefined;
}

/** Windows Agent Arena keeps what the agent said in a file, which the row names. */
async function saidIn(folder: string, row: Row): Promise<string> {
  const said = textOf(sayings.map((key) => row[key]).find(Boolean));
  const isFile = /^plan_result-step_[\w@]+\.txt$/.test(said);
  return isFile ? textOf(await readPlainText(join(folder, said))) : said;
}

async function stepOf(folder: string, row: Row): Promise<ResultStep> {
  const [action, meant] = [textOf(row.action), kindOf(textOf(row.plan_code))];
  const notes = Object.entries(row).filter(([key, value]) => !untold.has(key) && textOf(value) !== '');
  return {
    action,
    kind: meant === 'other' ? kindOf(action) : meant,
    point: pointOf(action) ?? pointOf(textOf(row.exec_code)),
    said: await saidIn(folder, row),
    notes: textOf(notes.map(([key, value]) => `${key}: ${textOf(value).slice(0, 1000)}`).join('\n')),
    picture: pictureOf(folder, row),
  };
}

const isOpening = (row: Row) =>
  row.action === 'INITIAL_OBSERVATION' || (row.action === null && !row.step_num);

/** One task's folder, as OSWorld, Windows Agent Arena or GUI-HARVEST writes it. A malformed file is a `UsageError`. */
export async function readResult(folder: string): Promise<TaskResult> {
  const [scorePath, trajectoryPath] = [join(folder, 'result.txt'), join(folder, 'traj.jsonl')];
  const [score, trajectory] = [await readPlainText(scorePath), await readPlainText(trajectoryPath)];
  const all = rowsIn(trajectoryPath, trajectory ?? '');
  const opening = all.findLastIndex(isOpening);
  const rows = all.slice(opening + 1).filter((row) => 'action' in row);
  const first = (await readdir(folder)).find((name) => name === 'step_0.png');
  const costs = rows.map((row) => row.cost_usd).filter((cost) => typeof cost === 'number');
  return {
    score: score === undefined ? undefined : scoreIn(scorePath, score),
    crash: textOf(all.slice(opening + 1).findLast((row) => !('action' in row))?.Error) || undefined,
    instruction: (await readPlainText(join(folder, 'instruction.txt')))?.trim().slice(0, longestText),
    start: pictureOf(folder, all[opening]) ?? (first && join(folder, first)),
    steps:
      trajectory === undefined
        ? undefined
        : await pMap(rows, (row) => stepOf(folder, row), { concurrency: 1 }),
    turns: new Set(rows.map((row, index) => row.step_num ?? index)).size,
    costUsd: costs.length > 0 ? costs.reduce((total, cost) => total + cost, 0) : undefined,
    timestamps: rows.map((row) => textOf(row.action_timestamp)).filter(Boolean),
  };
}
