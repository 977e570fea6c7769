import { readdir } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';

export type ResultFolder = { folder: string; domain: string; id: string };
/** `settings` are the `args.json` files that OSWorld and the Arena write above their domains. */
export type ResultTree = { results: ResultFolder[]; settings: string[] };

const most = { depth: 10, folders: 100_000 };

/** Every `<domain>/<id>/` at any depth that holds a score or a trajectory. Links are not followed. */
export async function findResults(root: string): Promise<ResultTree> {
  const tree: ResultTree = { results: [], settings: [] };
  let folders = 0;
  async function visit(folder: string, depth: number): Promise<void> {
    if (++folders > most.folders)
      throw new UsageError(`${root} has over ${most.folders} folders. Name the folder of one run.`);
    const entries = await readdir(folder, { withFileTypes: true }).catch((error: unknown) => {
      throw new UsageError(`${folder} cannot be read as a folder of results: ${messageOf(error)}.`);
    });
    const has = (name: string) => entries.some((entry) => entry.name === name);
    if (has('result.txt') || has('traj.jsonl'))
      return void tree.results.push({ folder, domain: basename(dirname(folder)), id: basename(folder) });
    if (has('args.json')) tree.settings.push(join(folder, 'args.json'));
    for (const entry of entries.toSorted((a, b) => (a.name < b.name ? -1 : 1)))
      if (entry.isDirectory() && depth < most.depth) await visit(join(folder, entry.name), depth + 1);
  }
  await visit(root, 0);
  return tree;
}
