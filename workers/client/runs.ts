import { LRUCache } from 'lru-cache';
import pMap from 'p-map';
import { Batches, batchIds } from '../../activities/batch/batches.ts';
import type { Uncertain } from '../../activities/batch/reconcile.ts';
import { ledgerName } from '../../activities/run/ledger.ts';
import { findRun } from '../../activities/run/find-run.ts';
import { Records } from '../../activities/run/records.ts';
import * as list from '../../activities/run/run-list.ts';
import { readEntries } from '../../activities/run/run-log.ts';
import { getNamed } from '../../activities/store/named.ts';
import { getArtifact, type Store } from '../../activities/store/store.ts';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { LedgerEntry } from '../../artifacts-schema/ledger.ts';
import { Exchange } from '../../artifacts-schema/model.ts';
import { isSuccess } from '../../artifacts-schema/outcome.ts';
import { Receipt } from '../../artifacts-schema/receipt.ts';
import { workflowUrl } from '../../artifacts-schema/workflow-id.ts';
import { openStore } from '../open-store.ts';
import { readSettings } from '../settings.ts';
import { readDevServer } from '../stack/dev-server-record.ts';

// These read the store, so they work with the stack down, and asking again does not start it.

const readers = new LRUCache<Store, Batches>({
  max: 1,
  memoMethod: (store) => new Batches(new Records(store)),
});
const open = async () => readers.memo(await openStore(readSettings()));

export async function workflowLink(workflowId: string): Promise<string | undefined> {
  const { home, cluster } = readSettings();
  if (cluster) return workflowUrl(cluster.webUrl, cluster.namespace, workflowId);
  const server = await readDevServer(home);
  return workflowUrl(server && `http://127.0.0.1:${server.ports.web}`, 'default', workflowId);
}

export const listRuns = async (filter: list.RunFilter) => list.listRuns((await open()).records, filter);

/** All that is known of a run so far, but for its pictures and what models were sent. */
export async function inspectRun(runId: string) {
  const { records, store } = await open();
  const log = await findRun(records, runId);
  const { request, head } = log;
  const { receipt, wait } = log.standing;
  const { transitions, goals } = await records.pack(request.revision);
  return {
    ...(await list.summarize(log)),
    request,
    wait,
    taught: { transitions, goals },
    entries: await readEntries(store, head),
    receipt: receipt ? await getArtifact(store, Receipt, receipt) : undefined,
    url: await workflowLink(runId),
  };
}
export type InspectedRun = Awaited<ReturnType<typeof inspectRun>>;

export const exchangeAt = async (hash: Hash) => getArtifact((await open()).store, Exchange, hash);

const pictureTypes = { '89504e47': 'image/png', ffd8ff: 'image/jpeg' };

/** A blob, only if it is a picture. */
export async function readPicture(hash: Hash): Promise<{ type: string; bytes: Buffer }> {
  const bytes = await (await open()).store.get(hash);
  const [, type] =
    Object.entries(pictureTypes).find(([mark]) => bytes.toString('hex', 0, 4).startsWith(mark)) ?? [];
  if (!type) throw new UsageError(`Blob ${hash} is not a picture.`);
  return { type, bytes };
}

/** The runs that `reconcile` would list, or those `of` one batch or run. It reads the ledger entries of failed runs only. */
export async function listUncertain(of?: string): Promise<Uncertain[]> {
  const { store } = await open();
  const isWanted = (runId: string) => of === undefined || runId === of || runId.startsWith(`${of}-row`);
  const failed = (await list.endedRuns(store)).filter(
    ({ outcome, runId }) => !isSuccess(outcome) && isWanted(runId),
  );
  async function entryOf({ name, runId }: (typeof failed)[number]) {
    const entry = await getNamed(store, LedgerEntry, ledgerName(name, runId));
    return entry?.state === 'uncertain' ? [{ ...entry, name }] : [];
  }
  return (await pMap(failed, entryOf, { concurrency: 16 })).flat();
}

async function findBatch(batchId: string) {
  const batch = await (await open()).find(batchId);
  if (!batch) throw new UsageError(`There is no batch "${batchId}".`);
  return batch;
}

/** One page of batches, newest first. */
export async function listBatches(offset: number, limit: number) {
  const ids = (await batchIds((await open()).store)).toSorted().toReversed();
  const batches = await pMap(ids.slice(offset, offset + limit), async (batchId) => {
    const { plan, state } = await findBatch(batchId);
    return { batchId, name: plan.name, status: state.status, rows: plan.rows.length, out: plan.out };
  });
  return { batches, total: ids.length };
}

export async function inspectBatch(batchId: string) {
  const { plan, state, tally } = await findBatch(batchId);
  await tally.refresh();
  return {
    ...tally.progress(state),
    header: plan.header,
    rows: tally.fileRows(),
    desktops: plan.lanes.map(({ desktop }) => desktop),
    out: plan.out,
    url: await workflowLink(batchId),
  };
}
