import { LRUCache } from 'lru-cache';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { BatchPlan, BatchState } from '../../artifacts-schema/batch.ts';
import { RunId } from '../../artifacts-schema/run.ts';
import type { Records } from '../run/records.ts';
import { getNamed, namesIn, removeName, updateNamed } from '../store/named.ts';
import { getArtifact, putArtifact, type Store } from '../store/store.ts';
import { Tally } from './tally.ts';

export type Batch = { plan: BatchPlan; state: BatchState; tally: Tally };

const batchFolder = 'batches';
export const batchIds = (store: Store): Promise<string[]> => namesIn(store, batchFolder);
export const stateName = (batchId: string) => `${batchFolder}/${batchId}`;
const latestFolder = 'latest-batch';

/** The batches in a store. A pack has one open batch at most, so that two cannot both enter a row. */
export class Batches {
  readonly records: Records;
  readonly store: Store;
  readonly #tallies: LRUCache<Hash, Tally>;

  constructor(records: Records) {
    this.records = records;
    this.store = records.store;
    this.#tallies = new LRUCache({
      max: 8,
      ignoreFetchAbort: true,
      fetchMethod: async (plan: Hash) => new Tally(records, await getArtifact(this.store, BatchPlan, plan)),
    });
  }

  async find(batchId: string): Promise<Batch | undefined> {
    const state =
      RunId.safeParse(batchId).success && (await getNamed(this.store, BatchState, stateName(batchId)));
    if (!state) return undefined;
    const tally = await this.#tallies.forceFetch(state.plan);
    // One that lost the race for its pack, and whose command died before tidying up, never opens.
    const superseded = state.status === 'open' && (await this.latestPlan(tally.plan.name)) !== state.plan;
    return { plan: tally.plan, tally, state: superseded ? { ...state, status: 'stopped' } : state };
  }

  latestPlan(pack: string): Promise<Hash | undefined> {
    return this.store.resolve(`${latestFolder}/${pack}`);
  }

  async ofPlan(plan: Hash | undefined): Promise<Batch | undefined> {
    return plan ? this.find((await this.#tallies.forceFetch(plan)).plan.batchId) : undefined;
  }

  async allOpen(): Promise<Batch[]> {
    const packs = await namesIn(this.store, latestFolder);
    const latest = await Promise.all(packs.map(async (pack) => this.ofPlan(await this.latestPlan(pack))));
    return latest.filter((batch): batch is Batch => batch?.state.status === 'open');
  }

  /** Fails if another batch of the pack has been opened since `after`, for then the plan is out of date. */
  async open(plan: BatchPlan, after: Hash | undefined): Promise<boolean> {
    const hash = await putArtifact(this.store, BatchPlan, plan);
    const state: BatchState = { format: 'reprise.batch-state', version: 1, plan: hash, status: 'open' };
    await updateNamed(this.store, BatchState, stateName(plan.batchId), () => state);
    if (await this.store.swap(`${latestFolder}/${plan.name}`, after, hash)) return true;
    await removeName(this.store, stateName(plan.batchId));
    return false;
  }

  /** A batch that has ended stays as it is. */
  async change(batchId: string, change: Partial<Pick<BatchState, 'status' | 'pause'>>): Promise<void> {
    await updateNamed(this.store, BatchState, stateName(batchId), (state) =>
      state?.status === 'open' ? { ...state, pause: undefined, ...change } : state,
    );
  }
}
