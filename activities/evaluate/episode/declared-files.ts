import pMap, { pMapSkip } from 'p-map';
import type { Reset } from '../../../artifacts-schema/episode.ts';
import type { Machine } from '../../../targets/client/machine.ts';
import { inWork, type Sitting } from './sitting.ts';

type Files = Extract<Reset, { type: 'files' }>;

async function placed(sitting: Sitting, { root, absent, present, restore }: Files) {
  const ground = await sitting.ground();
  const place = (path: string) => inWork(path, ground);
  return {
    ...{ root: place(root), absent: absent.map(place), present: present.map(place) },
    restore: restore.map(({ path, content }) => ({ path: place(path), content })),
    // A task's paths are those of its own machine, which the agent may see under other names or not at all.
    machine: sitting.spec.task ? (await ground.site()).machine : undefined,
    agent: ground.agent,
  };
}

const filesOn = (machine: Machine, paths: string[]): Promise<string[]> =>
  pMap(paths, async (path) => ((await machine.getFile(path)) ? path : pMapSkip), { concurrency: 4 });

async function removeFrom(machine: Machine, paths: string[]): Promise<string[]> {
  const found = await filesOn(machine, paths);
  const remover =
    machine.system === 'windows' ? ['python', '-c', 'import os, sys; os.remove(sys.argv[1])'] : ['rm', '--'];
  for (const path of found) await machine.run({ command: [...remover, path] });
  return found;
}

const listed = (paths: string[]) => paths.join(', ') || 'nothing';

export async function resetFiles(sitting: Sitting, files: Files): Promise<string> {
  const { root, absent, restore: stored, machine, agent } = await placed(sitting, files);
  if (machine) return `Removed: ${listed(await removeFrom(machine, absent))}.`;
  const { store } = sitting.lab.records;
  const restore = await pMap(stored, async ({ path, content }) => ({
    path,
    content: await store.get(content),
  }));
  const { removed } = await (await agent()).call('resetFiles', { root, absent, restore });
  return `Removed: ${listed(removed)}. Restored: ${listed(restore.map(({ path }) => path))}.`;
}

export async function verifyFiles(sitting: Sitting, files: Files): Promise<string> {
  const { root, absent, present, restore, machine, agent } = await placed(sitting, files);
  const wanted = [...present, ...restore.map(({ path }) => path)];
  const paths = [...absent, ...wanted];
  const found = machine
    ? await filesOn(machine, paths)
    : (await (await agent()).call('findFiles', { root, paths })).found;
  const faults = [
    ...absent.filter((path) => found.includes(path)).map((path) => `${path} exists.`),
    ...wanted.filter((path) => !found.includes(path)).map((path) => `${path} is missing.`),
  ];
  if (faults.length > 0) throw new Error(faults.join(' '));
  return `Absent: ${listed(absent)}. Present: ${listed(wanted)}.`;
}
