import { mkdir, readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { format } from 'date-fns';
import pMap from 'p-map';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { accountOf } from '../../artifacts-schema/bridge.ts';
import type { EpisodeResult, EpisodeSpec } from '../../artifacts-schema/episode.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { Task } from '../../artifacts-schema/task.ts';
import { readEpisode, readResult } from '../evaluate/episodes.ts';
import type { Evaluation } from '../evaluate/evaluations.ts';
import { getArtifact, type Store } from '../store/store.ts';

export type Layout = keyof typeof layouts;
export type Exported = { folder: string; scored: number; unscored: number; notRun: number };

type Step = { action: string; response: string; picture?: Hash; ends?: true };

const setting = ['pyautogui', 'screenshot'];

/** Steps count from 1 here, and the screen before them is step 0. */
const layouts = {
  osworld: {
    root: (agent: string, repetition: number) => [`run-${repetition}`, ...setting, agent],
    picture: (step: number, stamp: string) => (step === 0 ? 'step_0.png' : `step_${step}_${stamp}.png`),
    opening: () => [],
    row: (step: number, response: string, picture?: string) => ({
      step_num: step,
      response,
      screenshot_file: picture,
    }),
  },
  waa: {
    root: (agent: string, repetition: number) => [...setting, agent, String(repetition - 1)],
    picture: (step: number, stamp: string) =>
      `screenshot-step_${step === 0 ? 'reset' : step - 1}_${stamp}.png`,
    opening: (screenshot?: string) => [{ step_num: 0, action: null, screenshot }],
    row: (step: number, response: string, picture?: string) => ({
      step_num: step,
      plan_result: response,
      screenshot: picture,
    }),
  },
};

const plain = (name: string) => name.replaceAll(/[^\p{L}\p{N}._-]|^\./gu, '_');

function stepsOf(spec: EpisodeSpec, result: EpisodeResult): Step[] {
  const { play, failure, screens } = result;
  const moves = (play?.trajectory ?? [])
    .filter(({ status }) => status !== 'halted')
    .map(({ action, thought = '', frames }) => ({ action, response: thought, picture: frames.after }));
  if (!play || failure) return moves;
  const account = accountOf(spec, play, result.phases.runMs);
  return [
    ...moves,
    { action: account.action, response: JSON.stringify(account), picture: screens.after, ends: true },
  ];
}

async function writeEpisode(
  store: Store,
  layout: Layout,
  folder: string,
  spec: EpisodeSpec,
  result: EpisodeResult,
) {
  const { picture, opening, row } = layouts[layout];
  const stamp = format(result.startedAt, 'yyyyMMdd@HHmmss');
  const write = (name: string, contents: string | Uint8Array) =>
    writeFile(join(folder, name), contents, { mode: 0o600, flag: 'wx' });
  async function keep(step: number, hash?: Hash): Promise<string | undefined> {
    if (!hash) return undefined;
    await write(picture(step, stamp), await store.get(hash));
    return picture(step, stamp);
  }

  await mkdir(folder, { recursive: true, mode: 0o700 });
  const rows: object[] = opening(await keep(0, result.screens.before));
  for (const [index, { action, response, picture: hash, ends = false }] of stepsOf(spec, result).entries()) {
    const shown = row(index + 1, response, await keep(index + 1, hash));
    const info = ends ? { [action.toLowerCase()]: true } : {};
    rows.push({ ...shown, action_timestamp: stamp, action, reward: 0, done: ends, info });
  }
  if (result.failure) rows.push({ Error: result.reason });
  await write('traj.jsonl', rows.map((each) => `${JSON.stringify(each)}\n`).join(''));
  if (spec.instruction !== undefined) await write('instruction.txt', spec.instruction);
  if (result.score !== undefined) await write('result.txt', `${result.score}\n`);
}

/** As `[agent, domain, id]`. A task keeps the benchmark's name for it, unless two cases would then share a folder. */
async function namesOf(
  store: Store,
  { name, specs }: Evaluation['plan'],
): Promise<[string, string, string][]> {
  const usual = await pMap(
    specs,
    async ({ task, condition, drift, case: id }) => {
      const known = task ? await getArtifact(store, Task, task) : { domain: name, id };
      const agent = drift ? `${condition}-${drift.name}` : condition;
      return [plain(agent), plain(known.domain), plain(known.id)] as const;
    },
    { concurrency: 16 },
  );
  const sharers = Map.groupBy(usual.keys(), (index) => usual[index]?.join('/').toLowerCase());
  return usual.map(([agent, domain, id], index) => {
    const place = sharers.get([agent, domain, id].join('/').toLowerCase())?.indexOf(index) ?? 0;
    return [agent, domain, place === 0 ? id : `${id}~${place + 1}`];
  });
}

async function requireEmpty(folder: string): Promise<void> {
  const names = await mkdir(folder, { recursive: true, mode: 0o700 })
    .then(() => readdir(folder))
    .catch((error: unknown) => {
      throw new UsageError(
        `Results cannot be written to ${folder} (${messageOf(error)}). Give another folder.`,
      );
    });
  if (names.length > 0)
    throw new UsageError(`${folder} is not empty, and results must not mix. Give a new folder.`);
}

/** Writes an evaluation as a benchmark's runner would have. An episode with no score has no `result.txt`. */
export async function writeTree(
  store: Store,
  { id, plan }: Evaluation,
  folder: string,
  layout: Layout,
): Promise<Exported> {
  await requireEmpty(folder);
  const names = await namesOf(store, plan);
  const exported = { folder, scored: 0, unscored: 0, notRun: 0 };
  async function write({ spec, repetition }: Evaluation['plan']['schedule'][number], index: number) {
    const { result: hash } = await readEpisode(store, id, index + 1);
    const result = hash ? await readResult(store, hash) : undefined;
    exported[!result ? 'notRun' : result.score === undefined ? 'unscored' : 'scored'] += 1;
    if (!result) return;
    const [agent, ...task] = names[spec]!;
    const path = join(folder, ...layouts[layout].root(agent, repetition), ...task);
    await writeEpisode(store, layout, path, plan.specs[spec]!, result);
  }
  await pMap(plan.schedule, write, { concurrency: 8 });
  return exported;
}
