import { packEntries } from '../../activities/library/indexes.ts';
import { getArtifact } from '../../activities/store/store.ts';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { PackIndex } from '../../artifacts-schema/pack-index.ts';
import { openStore } from '../open-store.ts';
import { readSettings } from '../settings.ts';

// Apart from packs.ts, so that a listing does not wait for the schema of a pack to be built.

export type Listed = {
  name: string;
  status: 'confirmed' | 'draft' | 'recorded' | 'damaged';
  confirmed?: Hash;
  draft?: Hash;
  changedAt?: string;
  fault?: string;
};

const listed = ({ name, confirmed, draft, history }: PackIndex): Listed => ({
  name,
  status: confirmed ? 'confirmed' : draft ? 'draft' : 'recorded',
  confirmed,
  draft,
  changedAt: history.at(-1)?.at,
});

/** One damaged pack does not hide the others. */
export async function listPacks(): Promise<Listed[]> {
  const opened = await openStore(readSettings());
  const read = ([name, index]: [string, Hash]) =>
    getArtifact(opened, PackIndex, index).then(listed, (error: unknown): Listed => {
      if (error instanceof UsageError) return { name, status: 'damaged', fault: error.message };
      throw error;
    });
  return Promise.all((await packEntries(opened)).map(read));
}
