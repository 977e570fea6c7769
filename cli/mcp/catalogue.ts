import type { Tool } from '@modelcontextprotocol/server';
import pMap from 'p-map';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { storedPack } from '../../workers/client/packs.ts';
import { toolOf } from './tools.ts';

/** Gives the tools of some revisions, less any that cannot be read. A revision never changes, so each is read once. */
export function toolCatalogue(rehearse?: boolean): (revisions: Hash[]) => Promise<Tool[]> {
  let known = new Map<Hash, Tool>();
  async function entryOf(revision: Hash): Promise<[Hash, Tool][]> {
    try {
      return [[revision, known.get(revision) ?? toolOf(await storedPack(revision), rehearse)]];
    } catch (error) {
      if (error instanceof UsageError) return [];
      throw error;
    }
  }
  return async (revisions) => {
    known = new Map((await pMap(revisions, entryOf, { concurrency: 16 })).flat());
    return [...known.values()];
  };
}
