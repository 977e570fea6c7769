import { z } from 'zod';
import { Hash } from '../../artifacts-schema/artifact.ts';
import { confirmPack, rollBackPack, showPack } from '../../workers/client/packs.ts';
import { listPacks } from '../../workers/client/pack-list.ts';
import { diffRevisions, packIndex, packTexts, stepOutlines } from '../../workers/client/review.ts';
import { endpoint, nothing, service } from './endpoint.ts';

const named = z.strictObject({ name: z.string() });
const atRevision = named.extend({ revision: Hash });

export const reviewApi = {
  packs: endpoint(nothing, listPacks),
  /** `shown` is absent until the first compile. */
  pack: endpoint(named.extend({ revision: z.string().optional() }), async ({ name, revision }) => {
    const index = await packIndex(name);
    return { index, shown: (index.draft ?? index.confirmed) ? await showPack(name, revision) : undefined };
  }),
  outlines: endpoint(atRevision, ({ name, revision }) => stepOutlines(name, revision)),
  packTexts: endpoint(atRevision, ({ name, revision }) => packTexts(name, revision)),
  diff: endpoint(named.extend({ from: Hash, to: Hash }), async ({ name, from, to }) => ({
    hunks: await diffRevisions(name, from, to),
  })),
  revisePack: service('revisePack'),
  confirm: endpoint(atRevision, ({ name, revision }) => confirmPack(name, revision)),
  rollBack: endpoint(atRevision, async ({ name, revision }) => (await rollBackPack(name, revision)).revision),
};
