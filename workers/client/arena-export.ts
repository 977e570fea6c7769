import { Evaluations } from '../../activities/evaluate/evaluations.ts';
import { readStudy } from '../../activities/evaluate/study/studies.ts';
import { type Exported, type Layout, writeTree } from '../../activities/result-trees/write-tree.ts';
import { openStore } from '../open-store.ts';
import { readSettings } from '../settings.ts';

export type { Layout };

/** `name` is a study's name, or the id of a study or of a suite's run. It works with the stack down. */
export async function exportResults(name: string, folder: string, layout: Layout): Promise<Exported> {
  const evaluations = new Evaluations(await openStore(readSettings()));
  return writeTree(evaluations.store, await readStudy(evaluations, name), folder, layout);
}
