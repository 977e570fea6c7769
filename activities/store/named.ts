import type { ArtifactSchema } from '../../artifacts-schema/artifact.ts';
import { getArtifact, putArtifact, type Store } from './store.ts';

export async function getNamed<T>(
  store: Store,
  schema: ArtifactSchema<T>,
  name: string,
): Promise<T | undefined> {
  const hash = await store.resolve(name);
  return hash ? getArtifact(store, schema, hash) : undefined;
}

/**
 * Points a name at what `change` makes of its artifact; `undefined` is no such name. `change` runs again whenever
 * another writer got in first, and returning what it was given writes nothing.
 */
export async function updateNamed<T, Next extends T | undefined>(
  store: Store,
  schema: ArtifactSchema<T>,
  name: string,
  change: (current: T | undefined) => Next | Promise<Next>,
): Promise<Next> {
  for (;;) {
    const seen = await store.resolve(name);
    const current = seen ? await getArtifact(store, schema, seen) : undefined;
    const next = await change(current);
    if (next === current) return next;
    if (await store.swap(name, seen, next && (await putArtifact(store, schema, next)))) return next;
  }
}

export async function removeName(store: Store, name: string): Promise<void> {
  while (!(await store.swap(name, await store.resolve(name), undefined)));
}

/** The names under a folder, without the folder. */
export const namesIn = async (store: Store, folder: string): Promise<string[]> =>
  (await store.names(folder)).map((name) => name.slice(folder.length + 1));
