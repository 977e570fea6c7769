import pMap from 'p-map';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import type { RunSummary } from '../../artifacts-schema/operations/runs.ts';
import type { Outcome } from '../../artifacts-schema/outcome.ts';
import { Receipt } from '../../artifacts-schema/receipt.ts';
import { getNamed, namesIn } from '../store/named.ts';
import { getArtifact, type Store } from '../store/store.ts';
import type { Records } from './records.ts';
import { openRunIds, type RunLog } from './run-log.ts';

type Ended = { name: string; outcome: Outcome; runId: string };
export type RunFilter = { name?: string; outcome?: RunSummary['outcome']; offset?: number; limit: number };

const folder = 'ended-runs';

/** It points at the receipt, and says enough that runs can be chosen and counted with no blob read. */
export const listedName = ({ name, outcome, runId }: Ended): string =>
  `${folder}/${name}/${outcome}/${runId}`;

export const listAsEnded = (store: Store, { hash, receipt }: { hash: Hash; receipt: Receipt }) =>
  store.swap(listedName(receipt), undefined, hash);

export async function endedRuns(store: Store): Promise<Ended[]> {
  return (await namesIn(store, folder)).map((listed) => {
    const [name, outcome, runId] = listed.split('/') as [string, Outcome, string];
    return { name, outcome, runId };
  });
}

/** An id is a kind and a time, and for a batch's run the number of its row. */
const ageOf = (runId: string) =>
  runId.slice(runId.indexOf('-')).replace(/-row(\d+)/, (_, row: string) => `-row${row.padStart(9, '0')}`);

function newestFirst<Run extends { runId: string }>(runs: Run[]): Run[] {
  return runs
    .map((run) => ({ run, age: ageOf(run.runId) }))
    .toSorted((a, b) => (a.age < b.age ? 1 : -1))
    .map(({ run }) => run);
}

const summaryOf = ({ runId, name, startedAt, durationMs, values, outcome, reason }: Receipt): RunSummary => ({
  ...{ runId, name, requestedAt: startedAt },
  ...{ durationMs, values, outcome, reason },
});

export async function summarize({ store, request, requestedAt, standing }: RunLog): Promise<RunSummary> {
  if (standing.receipt) return summaryOf(await getArtifact(store, Receipt, standing.receipt));
  const { runId, name, values } = request;
  const outcome = standing.wait ? 'waiting' : 'running';
  return { runId, name, requestedAt, values, outcome, reason: standing.wait?.message ?? '' };
}

/** One page of runs, newest first. `counts` are of all the pack's runs, by outcome, and `total` of those chosen. */
export async function listRuns(records: Records, { name, outcome, offset = 0, limit }: RunFilter) {
  const { store } = records;
  // In this order, a run that ends meanwhile is in one list at least.
  const logs = await Promise.all((await openRunIds(store)).map((runId) => records.log(runId)));
  const open = await Promise.all(logs.filter((log) => log !== undefined).map(summarize));
  const openIds = new Set(open.map(({ runId }) => runId));
  const all = [...open, ...(await endedRuns(store)).filter(({ runId }) => !openIds.has(runId))];

  const pack = name?.normalize();
  const ofPack = all.filter((run) => pack === undefined || run.name === pack);
  const counts: Partial<Record<RunSummary['outcome'], number>> = {};
  for (const run of ofPack) counts[run.outcome] = (counts[run.outcome] ?? 0) + 1;
  const chosen = newestFirst(ofPack.filter((run) => outcome === undefined || run.outcome === outcome));
  async function read(run: RunSummary | Ended): Promise<RunSummary[]> {
    if ('reason' in run) return [run];
    const receipt = await getNamed(store, Receipt, listedName(run));
    return receipt ? [summaryOf(receipt)] : [];
  }
  const runs = (await pMap(chosen.slice(offset, offset + limit), read, { concurrency: 16 })).flat();
  return { runs, total: chosen.length, counts, names: [...new Set(all.map((run) => run.name))].toSorted() };
}
