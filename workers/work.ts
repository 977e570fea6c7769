import { Briefings } from '../activities/agent/briefing.ts';
import { Harnesses } from '../activities/agent/harnesses.ts';
import { Models } from '../activities/models/models.ts';
import { Batches } from '../activities/batch/batches.ts';
import { Evaluations } from '../activities/evaluate/evaluations.ts';
import { Campaigns } from '../activities/optimize/campaign/campaigns.ts';
import { Spools } from '../activities/record/spool.ts';
import type { Provisions } from '../activities/run/attendance.ts';
import { Records } from '../activities/run/records.ts';
import type { Store } from '../activities/store/store.ts';
import type { Home } from './home.ts';

/** What a worker's services and activities share about the work in hand. */
export function createWork(home: Home, store: Store) {
  const records = new Records(store);
  return {
    records,
    batches: new Batches(records),
    evaluations: new Evaluations(store),
    campaigns: new Campaigns(store),
    models: new Models(store),
    briefings: new Briefings(store),
    harnesses: new Harnesses(store),
    spools: new Spools(home.root, store),
    /** By run or batch. */
    provisions: new Map<string, Provisions>(),
  };
}
export type Work = ReturnType<typeof createWork>;
