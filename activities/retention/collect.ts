import pMap from 'p-map';
import { BatchState } from '../../artifacts-schema/batch.ts';
import { RunEntry } from '../../artifacts-schema/run.ts';
import { batchIds, type Batches, stateName } from '../batch/batches.ts';
import { uncertainEntries } from '../batch/reconcile.ts';
import { retainedEvaluations } from '../evaluate/retention.ts';
import { endedRuns, listedName } from '../run/run-list.ts';
import { openRunIds, runIds, runName } from '../run/run-log.ts';
import { getNamed, removeName } from '../store/named.ts';
import { Reachable } from './reachable.ts';

export type Collected = { runs: number; blobs: number; bytes: number };

const concurrency = 16;
// Blobs are put before a name leads to them.
const unnamedMs = 3_600_000;

/** The runs that ended before `cutoff` and that nothing still needs, and the batches that then have none left. */
async function expired(batches: Batches, cutoff: Date): Promise<{ runs: string[]; names: string[] }> {
  const { store } = batches;
  const all = await runIds(store);
  const openBatches = (await batches.allOpen()).map(({ plan }) => plan.batchId);
  const needed = new Set([
    ...(await openRunIds(store)),
    ...(await uncertainEntries(store)).map(({ runId }) => runId),
  ]);
  const evaluations = await retainedEvaluations(store, cutoff);
  async function hasExpired(runId: string): Promise<boolean> {
    if (evaluations.needs(runId)) return false;
    if (needed.has(runId) || openBatches.some((batchId) => runId.startsWith(batchId))) return false;
    const last = await getNamed(store, RunEntry, runName(runId));
    return last?.event.kind === 'closed' && new Date(last.at) < cutoff;
  }
  const verdicts = await pMap(all, hasExpired, { concurrency });
  const kept = all.filter((_, index) => !verdicts[index]);
  const names = [...evaluations.expiredNames];
  for (const batchId of await batchIds(store)) {
    const open = (await getNamed(store, BatchState, stateName(batchId)))?.status === 'open';
    if (!open && !kept.some((runId) => runId.startsWith(batchId))) names.push(stateName(batchId));
  }
  const runs = all.filter((_, index) => verdicts[index]);
  const going = new Set(runs);
  const listed = (await endedRuns(store)).filter(({ runId }) => going.has(runId)).map(listedName);
  return { runs, names: [...listed, ...runs.map(runName), ...names] };
}

/** Removes old runs, and every blob that no name leads to. Packs, traces and the ledger have names, and stay. */
export async function collectGarbage(batches: Batches, cutoff: Date): Promise<Collected> {
  const { store } = batches;
  const stored = await store.hashes();
  const { runs, names } = await expired(batches, cutoff);
  const doomed = new Set(names);
  const [wanted, evidence] = [new Reachable(store, stored), new Reachable(store, [])];
  const markWanted = async () => wanted.addFrom((await store.names()).filter((name) => !doomed.has(name)));
  await markWanted();
  await evidence.addFrom(names);
  await pMap(names, (name) => removeName(store, name), { concurrency });
  // Again, for what moved from one name to another meanwhile, as a pack does from the trash.
  await markWanted();

  const longAgo = new Date(Date.now() - unnamedMs);
  // An open run may just have put a frame that an old run has too.
  const evidenceCutoff = cutoff < longAgo || (await openRunIds(store)).length === 0 ? cutoff : longAgo;
  const freed = await pMap(
    stored.filter((hash) => !wanted.hashes.has(hash)),
    (hash) => store.discard(hash, evidence.hashes.has(hash) ? evidenceCutoff : longAgo),
    { concurrency },
  );
  return {
    runs: runs.length,
    blobs: freed.filter(Boolean).length,
    bytes: freed.reduce((sum, bytes) => sum + bytes, 0),
  };
}
