import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import { type Pass, type Rollout, Trajectory } from '../../../artifacts-schema/optimize/rollout.ts';
import { findResults, type ResultFolder, type ResultTree } from '../../result-trees/find-results.ts';
import { checkPng, readPlainFile } from '../../result-trees/plain-files.ts';
import { readResult, type TaskResult } from '../../result-trees/read-result.ts';
import { hashOf } from '../../store/blobs.ts';
import { putArtifact, type Store } from '../../store/store.ts';
import type { OpenCampaign } from '../campaign/open-campaign.ts';
import { putPass } from './results.ts';

export type Found = Required<Pick<TaskResult, 'score' | 'steps'>> &
  TaskResult & { task: string; fingerprint: string };

/** `rerun` says, by task, why there is no usable rollout. */
export type Survey = { tree: ResultTree; found: Found[]; rerun: Record<string, string> };

const concurrency = 8;

export const taskOf = ({ domain, id }: ResultFolder): string => `${domain}/${id}`;

async function readWhole(root: string, task: string, [first, second]: ResultFolder[]): Promise<Found> {
  if (!first) throw new UsageError(`${root} has no folder ${task} with a result.txt or a traj.jsonl.`);
  if (second)
    throw new UsageError(
      `${first.folder} and ${second.folder} are two runs of it. Name the folder of one run.`,
    );
  const { folder } = first;
  const result = await readResult(folder);
  const { score, steps, start, crash, timestamps } = result;
  if (score === undefined)
    throw new UsageError(
      `${folder} has no result.txt${crash ? `, and crashed: ${crash.slice(0, 200)}` : ''}.`,
    );
  if (!steps) throw new UsageError(`${folder} has no traj.jsonl.`);
  const pictures = [start, ...steps.map(({ picture }) => picture)].filter((path) => path !== undefined);
  if (pictures.length === 0) throw new UsageError(`${folder} has no screenshot.`);
  for (const picture of pictures) await checkPng(picture);
  const times = timestamps.length > 0 ? timestamps : (await stat(join(folder, 'traj.jsonl'))).mtimeMs;
  const fingerprint = hashOf(
    Buffer.from(JSON.stringify([task, times, steps.map(({ action, said }) => [action, said])])),
  );
  return { ...result, score, steps, task, fingerprint };
}

/** Stores nothing. Folders of other tasks are not opened. */
export async function survey(root: string, { tasks }: Pass): Promise<Survey> {
  const tree = await findResults(root);
  const folders = Map.groupBy(tree.results, taskOf);
  const read = (task: string) =>
    readWhole(root, task, folders.get(task) ?? []).catch((error: unknown) => {
      if (error instanceof UsageError) return [task, error.message] as const;
      throw error;
    });
  const all = await pMap(tasks, read, { concurrency });
  return {
    tree,
    found: all.filter((each) => 'score' in each),
    rerun: Object.fromEntries(all.flatMap((each) => ('score' in each ? [] : [each]))),
  };
}

async function putTrajectory(store: Store, { instruction, start, steps }: Found) {
  const put = async (path?: string) => {
    const bytes = path === undefined ? undefined : await readPlainFile(path);
    return bytes && store.put(bytes);
  };
  return putArtifact(store, Trajectory, {
    format: 'reprise.campaign-trajectory',
    version: 1,
    instruction,
    frame: await put(start),
    steps: await pMap(steps, async ({ picture, ...step }) => ({ ...step, frame: await put(picture) }), {
      concurrency: 2,
    }),
  });
}

/** Of Validation and Test only the measures are kept, so no role can be shown more. Frames are decoded when a role needs them. */
export async function putFound({ store, tasks }: OpenCampaign, pass: Pass, found: Found[]): Promise<string> {
  async function rolloutOf(each: Found): Promise<Rollout> {
    const { task, score, steps, turns, costUsd, fingerprint } = each;
    const isSearch = tasks.search.some((card) => card.task === task);
    return {
      ...{ format: 'reprise.campaign-rollout', version: 1, task, fingerprint },
      measure: { score, silentWrong: score === 0 && steps.at(-1)?.kind === 'done', steps: turns, costUsd },
      trajectory: isSearch ? await putTrajectory(store, each) : undefined,
    };
  }
  return putPass(store, pass, await pMap(found, rolloutOf, { concurrency }));
}
