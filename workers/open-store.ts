import { FolderStore } from '../activities/store/folder-store.ts';
import type { Store } from '../activities/store/store.ts';
import { UsageError } from '../artifacts-schema/errors.ts';
import type { Settings } from './settings.ts';

const opened = new Map<string, Store>();

/** Once for each process, since a front end that stays would otherwise open a database for every question. */
export async function openStore(settings: Settings): Promise<Store> {
  const store = opened.get(settings.store) ?? (await connect(settings));
  opened.set(settings.store, store);
  return store;
}

async function connect({ home, store }: Settings): Promise<Store> {
  if (store === home.store) return new FolderStore(store);
  const [, bucket, prefix] = /^s3:\/\/([\w.-]+)(?:\/(.*?))?\/*$/.exec(store) ?? [];
  if (!bucket)
    throw new UsageError(
      `REPRISE_STORE is "${store}". Give s3://BUCKET[/PREFIX], or unset it to use the home.`,
    );
  const { S3Store } = await import('../activities/store/s3-store.ts');
  return new S3Store(bucket, prefix);
}
