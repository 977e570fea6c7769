import pMap from 'p-map';
import { packNames, readIndex } from '../../activities/library/indexes.ts';
import * as revisions from '../../activities/library/revisions.ts';
import * as trash from '../../activities/library/trash.ts';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { PackIndex } from '../../artifacts-schema/pack-index.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { openStore } from '../open-store.ts';
import { readSettings } from '../settings.ts';

// These use the store directly, so they work with the stack down.

export type { Revision } from '../../activities/library/revisions.ts';

export type Listed = {
  name: string;
  status: 'confirmed' | 'draft' | 'recorded' | 'damaged';
  confirmed?: Hash;
  draft?: Hash;
  changedAt?: string;
  fault?: string;
};

const store = () => openStore(readSettings());

const listed = ({ name, confirmed, draft, history }: PackIndex): Listed => ({
  name,
  status: confirmed ? 'confirmed' : draft ? 'draft' : 'recorded',
  confirmed,
  draft,
  changedAt: history.at(-1)?.at,
});

/** One damaged pack does not hide the others. */
export async function listPacks(): Promise<Listed[]> {
  const opened = await store();
  const read = (name: string) =>
    readIndex(opened, name).then(listed, (error: unknown): Listed => {
      if (error instanceof UsageError) return { name, status: 'damaged', fault: error.message };
      throw error;
    });
  return Promise.all((await packNames(opened)).map(read));
}

/** One that cannot be read is left out, and `listPacks` names it. */
export async function confirmedPacks(): Promise<Pack[]> {
  const opened = await store();
  const read = (name: string) =>
    revisions.readConfirmed(opened, name).then(
      ({ pack }) => [pack],
      (error: unknown) => {
        if (error instanceof UsageError) return [];
        throw error;
      },
    );
  return (await pMap(await packNames(opened), read, { concurrency: 16 })).flat();
}

export const confirmedPack = async (name: string): Promise<Pack> =>
  (await revisions.readConfirmed(await store(), name)).pack;

export async function showPack(name: string, revision?: string) {
  const opened = await store();
  const { draft, confirmed, history } = await readIndex(opened, name);
  return { ...(await revisions.readRevision(opened, name, revision)), draft, confirmed, history };
}

export const confirmPack = async (name: string, reviewed?: string) =>
  revisions.confirm(await store(), name, reviewed);

export const rollBackPack = async (name: string, to?: string) => revisions.rollBack(await store(), name, to);

export const deletePack = async (name: string) => trash.moveToTrash(await store(), name);

export const restorePack = async (name: string, deletedAt?: string) =>
  trash.restoreFromTrash(await store(), name, deletedAt);

export const listTrash = async () => trash.listTrash(await store());
