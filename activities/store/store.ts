import { type ArtifactSchema, type Hash, parseArtifact } from '../../artifacts-schema/artifact.ts';

/** Immutable blobs by hash, and names that point at them. Names are paths such as `packs/invoice`. */
export interface Store {
  /** Resolves once the blob would survive a crash. */
  put(bytes: Uint8Array): Promise<Hash>;
  /** Throws a `UsageError` for a blob that is missing or does not match its hash. */
  get(hash: Hash): Promise<Buffer>;
  resolve(name: string): Promise<Hash | undefined>;
  /** Moves a name only if it still points at `expected`. `undefined` stands for no such name, on either side. */
  swap(name: string, expected: Hash | undefined, next: Hash | undefined): Promise<boolean>;
  /** The whole names under a folder such as `packs`. Without one, every name. */
  names(folder?: string): Promise<string[]>;
  /** The names under a folder, in order, each with what it points at. */
  entries(folder: string): Promise<[name: string, hash: Hash][]>;
  hashes(): Promise<Hash[]>;
  /** Deletes a blob unless it was last put at or after `time`, and says how many bytes that freed. */
  discard(hash: Hash, time: Date): Promise<number>;
}

export const putArtifact = <T>(store: Store, schema: ArtifactSchema<T>, document: T): Promise<Hash> =>
  store.put(Buffer.from(JSON.stringify(schema.parse(document))));

export async function getArtifact<T>(store: Store, schema: ArtifactSchema<T>, hash: Hash): Promise<T> {
  return parseArtifact(
    schema,
    JSON.parse((await store.get(hash)).toString()),
    `Artifact ${hash.slice(0, 12)}`,
  );
}
