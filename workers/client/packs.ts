import { readIndex } from '../../activities/library/indexes.ts';
import * as revisions from '../../activities/library/revisions.ts';
import * as trash from '../../activities/library/trash.ts';
import { getArtifact } from '../../activities/store/store.ts';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { Pack } from '../../artifacts-schema/pack.ts';
import { openStore } from '../open-store.ts';
import { readSettings } from '../settings.ts';

// These use the store directly, so they work with the stack down.

export type { Revision } from '../../activities/library/revisions.ts';

const store = () => openStore(readSettings());

export const storedPack = async (revision: Hash): Promise<Pack> => getArtifact(await store(), Pack, revision);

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
