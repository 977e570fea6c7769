import type { Hash } from '../../artifacts-schema/artifact.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { PackIndex } from '../../artifacts-schema/pack-index.ts';
import { PackName } from '../../artifacts-schema/pack-name.ts';
import { namesIn, updateNamed } from '../store/named.ts';
import { getArtifact, type Store } from '../store/store.ts';

const folder = 'packs';

/** The name as it is stored. A Mac's file names and a keyboard spell accents differently. */
export function packName(given: string): string {
  const parsed = PackName.safeParse(given.normalize());
  if (parsed.success) return parsed.data;
  throw new UsageError(
    `${JSON.stringify(given.slice(0, 80))} cannot name a pack: ${parsed.error.issues[0]?.message}.`,
  );
}

export const storeNameOf = (name: string): string => `${folder}/${packName(name)}`;

export const packNames = (store: Store): Promise<string[]> => namesIn(store, folder);

/** Each pack's name, with the hash of its index. */
export const packEntries = async (store: Store): Promise<[string, Hash][]> =>
  (await store.entries(folder)).map(([name, hash]) => [name.slice(folder.length + 1), hash]);

export async function resolveIndex(store: Store, name: string): Promise<Hash> {
  const hash = await store.resolve(storeNameOf(name));
  if (hash) return hash;
  const alike = (await packNames(store)).find((other) => other.toLowerCase() === name.toLowerCase());
  const remedy = alike
    ? `Did you mean "${alike}"?`
    : `See "reprise list", or teach it with "reprise record ${name}".`;
  throw new UsageError(`There is no pack named "${name}". ${remedy}`);
}

export const readIndex = async (store: Store, name: string): Promise<PackIndex> =>
  getArtifact(store, PackIndex, await resolveIndex(store, name));

const emptyIndex = (name: string): PackIndex => ({
  format: 'reprise.pack-index',
  version: 1,
  name: packName(name),
  traces: [],
  superseded: [],
  history: [],
});

/** Creates the index if need be. `change` runs again whenever another process got in first. */
export async function updateIndex(
  store: Store,
  name: string,
  change: (index: PackIndex) => PackIndex | Promise<PackIndex>,
): Promise<PackIndex> {
  return updateNamed(store, PackIndex, storeNameOf(name), (index) => change(index ?? emptyIndex(name)));
}

/** The latest trace whose hash starts with `prefix`. */
export async function findTrace(store: Store, name: string, prefix = ''): Promise<string> {
  const { traces } = await readIndex(store, name);
  const trace = traces.findLast((hash) => hash.startsWith(prefix));
  if (trace) return trace;
  if (traces.length === 0) throw new UsageError(`"${name}" has no recording. Run "reprise record ${name}".`);
  throw new UsageError(
    `"${name}" has no trace ${prefix}. It has: ${traces.map((hash) => hash.slice(0, 12)).join(', ')}.`,
  );
}

export async function confirmedRevisions(store: Store): Promise<Hash[]> {
  const indexes = await Promise.all((await packNames(store)).map((name) => readIndex(store, name)));
  return indexes.flatMap(({ confirmed }) => confirmed ?? []);
}
