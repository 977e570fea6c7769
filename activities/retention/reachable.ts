import pMap from 'p-map';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Store } from '../store/store.ts';

// Anything that looks like a hash counts, so a kind of artifact that is added later keeps its blobs too.
const reference = /("(?:before|after|frame|image)":")?([0-9a-f]{64})/g;

/** The blobs that some names lead to. */
export class Reachable {
  readonly hashes = new Set<Hash>();
  readonly #store: Store;
  readonly #stored: Set<Hash>;
  readonly #read = new Set<Hash>();

  constructor(store: Store, stored: Hash[]) {
    this.#store = store;
    this.#stored = new Set(stored);
  }

  async addFrom(names: string[]): Promise<void> {
    const concurrency = 32;
    let level = (await pMap(names, (name) => this.#store.resolve(name), { concurrency })).flatMap(
      (hash) => hash ?? [],
    );
    while (level.length > 0) level = (await pMap(level, (hash) => this.#visit(hash), { concurrency })).flat();
  }

  /** Pictures refer to nothing, and are most of the store, so they are not read. */
  async #visit(hash: Hash): Promise<Hash[]> {
    if (this.#read.has(hash)) return [];
    this.#read.add(hash);
    this.hashes.add(hash);
    const bytes = await this.#store.get(hash).catch((error: unknown) => {
      // Not every hash names a blob. But what a corrupt blob refers to is unknown, so then nothing may go.
      if (error instanceof UsageError && !this.#stored.has(hash)) return Buffer.alloc(0);
      throw error;
    });
    return [...bytes.toString().matchAll(reference)].flatMap(([, picture, found = '']) => {
      this.hashes.add(found);
      return picture ? [] : [found];
    });
  }
}
