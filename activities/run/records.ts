import { LRUCache } from 'lru-cache';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { picturesIn } from '../../artifacts-schema/pack-soundness.ts';
import { Pack } from '../../artifacts-schema/pack.ts';
import { getArtifact, type Store } from '../store/store.ts';
import { RunLog } from './run-log.ts';

/** What runs read from the store again and again. Blobs never change, and a log only grows. */
export class Records {
  readonly store: Store;
  readonly #logs = new LRUCache<string, RunLog>({ max: 64 });
  readonly #packs = new LRUCache<Hash, Pack>({ max: 16 });
  readonly #pictures = new LRUCache<Hash, Buffer>({
    maxSize: 32 * 2 ** 20,
    sizeCalculation: ({ length }) => length || 1,
  });

  constructor(store: Store) {
    this.store = store;
  }

  /** Up to date. */
  async log(runId: string): Promise<RunLog | undefined> {
    const known = this.#logs.get(runId);
    const log = known && (await known.refresh()) ? known : await RunLog.open(this.store, runId);
    this.#logs.set(runId, log);
    return log;
  }

  async pack(revision: Hash): Promise<Pack> {
    const pack = this.#packs.get(revision) ?? (await getArtifact(this.store, Pack, revision));
    this.#packs.set(revision, pack);
    return pack;
  }

  /** Those that a part of a pack names. */
  async pictures(part: unknown): Promise<Record<Hash, Buffer>> {
    const load = async (hash: Hash) => {
      const picture = this.#pictures.get(hash) ?? (await this.store.get(hash));
      this.#pictures.set(hash, picture);
      return [hash, picture] as const;
    };
    return Object.fromEntries(await Promise.all(picturesIn(part).map(load)));
  }
}
