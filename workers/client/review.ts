import { structuredPatch } from 'diff';
import { outlinesOf } from '../../activities/library/demonstrated.ts';
import { readIndex } from '../../activities/library/indexes.ts';
import { yamlOf } from '../../activities/library/pack-yaml.ts';
import { readRevision } from '../../activities/library/revisions.ts';
import { openStore } from '../open-store.ts';
import { readSettings } from '../settings.ts';

// What a reviewer looks at. These work with the stack down.

const store = () => openStore(readSettings());
const packAt = async (name: string, revision: string) =>
  (await readRevision(await store(), name, revision)).pack;

export const packIndex = async (name: string) => readIndex(await store(), name);

/** Where each step acted when it was demonstrated. */
export const stepOutlines = async (name: string, revision: string) =>
  outlinesOf(await store(), await packAt(name, revision));

/** The two texts that `revisePack` takes back. */
export async function packTexts(name: string, revision: string) {
  const pack = await packAt(name, revision);
  return { whole: yamlOf(pack), verifiers: yamlOf({ verifiers: pack.verifiers }) };
}

/** The hunks of a unified diff of two revisions' YAML. Nothing if they differ too much to be worth aligning. */
export async function diffRevisions(name: string, from: string, to: string) {
  const [before, after] = [yamlOf(await packAt(name, from)), yamlOf(await packAt(name, to))];
  return structuredPatch(from, to, before, after, '', '', { context: 3, maxEditLength: 5000 })?.hunks;
}
