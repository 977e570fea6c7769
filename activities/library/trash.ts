import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Store } from '../store/store.ts';
import { packName, resolveIndex, storeNameOf } from './indexes.ts';

export type Trashed = { name: string; deletedAt: string };

const storeNameInTrash = ({ name, deletedAt }: Trashed) => `trash/${name}/${deletedAt}`;

/** Oldest first within each name. */
export async function listTrash(store: Store): Promise<Trashed[]> {
  return (await store.names('trash')).toSorted().map((path) => {
    const [, name = '', deletedAt = ''] = path.split('/');
    return { name, deletedAt };
  });
}

// Both moves make the new name first, so that a crash between the two swaps loses nothing.

export async function moveToTrash(store: Store, name: string): Promise<Trashed> {
  for (;;) {
    const index = await resolveIndex(store, name);
    const trashed = { name: packName(name), deletedAt: new Date().toISOString() };
    if (!(await store.swap(storeNameInTrash(trashed), undefined, index))) continue;
    if (await store.swap(storeNameOf(name), index, undefined)) return trashed;
    await store.swap(storeNameInTrash(trashed), index, undefined);
  }
}

/** `deletedAt` chooses among several of one name. The default is the last one deleted. */
export async function restoreFromTrash(store: Store, name: string, deletedAt?: string): Promise<Trashed> {
  const trashed = (await listTrash(store)).findLast(
    (entry) => entry.name === packName(name) && entry.deletedAt.startsWith(deletedAt ?? ''),
  );
  const index = trashed && (await store.resolve(storeNameInTrash(trashed)));
  if (!trashed || !index)
    throw new UsageError(`The trash has no such "${name}". See "reprise list --trash".`);
  if (!(await store.swap(storeNameOf(name), undefined, index))) {
    throw new UsageError(
      `There is already a pack named "${name}". Delete it, then restore with "--deleted-at ${trashed.deletedAt}".`,
    );
  }
  await store.swap(storeNameInTrash(trashed), index, undefined);
  return trashed;
}
