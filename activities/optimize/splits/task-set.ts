import { join } from 'node:path';
import pMap from 'p-map';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import type { Settings } from '../../../artifacts-schema/optimize/settings.ts';
import type { TaskCard, TaskSet } from '../../../artifacts-schema/optimize/splits.ts';
import { Task } from '../../../artifacts-schema/task.ts';
import { putArtifact, type Store } from '../../store/store.ts';
import { requireSupported } from '../../tasks/support.ts';
import { familyOf, readSuite, readTaskFiles, readTest } from './suites.ts';

function refuseOverlap(splits: TaskCard[][], folder: string): void {
  const homes = new Map<string, TaskCard[]>();
  for (const split of splits)
    for (const { family } of split) {
      if ((homes.get(family) ?? split) !== split)
        throw new UsageError(
          `${family} is in two of the splits in ${folder}. Make them with "reprise splits make".`,
        );
      homes.set(family, split);
    }
}

/** Each task's file is stored, so a later change to it cannot change the campaign. */
export async function readTaskSet(store: Store, { splits, examples, rollout }: Settings): Promise<TaskSet> {
  async function cardsOf(tasks: string[]): Promise<TaskCard[]> {
    const files = await readTaskFiles(examples, tasks);
    async function cardOf(task: string): Promise<TaskCard> {
      const file = files.get(task);
      if (rollout.model && !file) throw new UsageError(`There is no file ${join(examples, task)}.json.`);
      if (rollout.model && file) requireSupported(file);
      return {
        ...{
          task,
          family: familyOf(task, file),
          instruction: file?.instruction,
          feasible: !file?.infeasible,
        },
        apps: file?.applications ?? [],
        setup: file?.config.map(({ type }) => type) ?? [],
        definition: file && (await putArtifact(store, Task, file)),
      };
    }
    return pMap(tasks, cardOf, { concurrency: 16 });
  }
  const search = await cardsOf(await readSuite(join(splits, 'search.json')));
  const validation = await cardsOf(await readSuite(join(splits, 'validation.json')));
  const test = await cardsOf(await readTest(splits));
  refuseOverlap([search, validation, test], splits);
  return { format: 'reprise.campaign-tasks', version: 1, search, validation, test };
}

export const tasksOf = (cards: TaskCard[]): string[] => cards.map(({ task }) => task);
