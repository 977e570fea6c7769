import { join } from 'node:path';
import pMap from 'p-map';
import type { Browser } from 'playwright-core';
import { enterInLedger } from '../../activities/run/ledger.ts';
import { listAsEnded } from '../../activities/run/run-list.ts';
import { RunLog, runName, storedReceipt } from '../../activities/run/run-log.ts';
import { FolderStore } from '../../activities/store/folder-store.ts';
import { putArtifact, type Store } from '../../activities/store/store.ts';
import type { BatchReport } from '../../artifacts-schema/operations/batches.ts';
import { Receipt } from '../../artifacts-schema/receipt.ts';
import { launchChromium } from '../stage/chromium.ts';
import { withConsole } from '../stage/console.ts';
import { type EntryBatch, withEntryBatch } from '../stage/entry-batch.ts';
import { atMost, type Figure, median } from './figure.ts';

const runCount = Number(process.env.BENCH_RUNS ?? 10_000);
const loads = Number(process.env.BENCH_LOADS ?? 5);
const goalMs = 300;
const uncertainEvery = 50;

/** Each copy of the real run has its own receipt and ledger entry, which the lists read. They share its log. */
async function multiply(store: Store, realId: string): Promise<void> {
  const [log, real] = [await RunLog.open(store, realId), await storedReceipt(store, realId)];
  if (!log || !real) throw new Error(`${realId} left no receipt.`);
  async function copy(model: Receipt, { head, request }: RunLog, number: number): Promise<void> {
    const runId = `run-20200101-000000000-${String(number).padStart(6, '0')}`;
    const outcome = number % uncertainEvery === 0 ? 'reconciliation_required' : model.outcome;
    const receipt = { ...model, runId, outcome, values: { ...model.values, reference: `COPY-${number}` } };
    await store.swap(runName(runId), undefined, head);
    await listAsEnded(store, { hash: await putArtifact(store, Receipt, receipt), receipt });
    await enterInLedger(store, request, receipt);
  }
  await pMap(Array.from({ length: runCount }).keys(), (number) => copy(real, log, number), {
    concurrency: 32,
  });
}

/** By the page's own clock, from the start of a full load to the frame after the one in which `shown` is there. */
async function timeLoad(browser: Browser, address: string, shown: string): Promise<number> {
  const page = await browser.newPage();
  await page.addInitScript(`globalThis.drawn = new Promise((resolve) => {
    const look = () => requestAnimationFrame(document.querySelector(${JSON.stringify(shown)}) ? () => resolve(performance.now()) : look);
    look();
  })`);
  await page.goto(address);
  return page.evaluate<number>('drawn').finally(() => page.close());
}

async function trial({ stage, home, command, keepRows }: EntryBatch): Promise<Figure[]> {
  keepRows(5);
  const { batchId } = await stage.json<BatchReport>(...command);
  const { runs } = await stage.json<{ runs: [{ runId: string }] }>('runs');
  await multiply(new FolderStore(join(home, 'store')), runs[0].runId);
  const pages = [
    ['runs', '/runs', 'tbody tr'],
    ["one pack's runs", '/runs/of/entry', 'tbody tr'],
    ['a run', `/runs/${runs[0].runId}`, '.outline'],
    ['packs', '/packs', 'tbody tr'],
    ['a pack', '/packs/entry', '.outline'],
    ['new run', '/start', '.grid input'],
    [`batches, with ${Math.ceil(runCount / uncertainEvery)} runs to settle`, '/batches', '.card tbody tr'],
    ['a batch', `/batches/${batchId}`, 'tbody tr'],
  ] as const;
  const browser = await launchChromium();
  return withConsole(stage, async (url) => {
    const figures: Figure[] = [{ name: 'stored', value: runCount, unit: 'runs' }];
    for (const [name, path, shown] of pages) {
      const times: number[] = [];
      while (times.length < loads) times.push(await timeLoad(browser, `${url}#${path}`, shown));
      figures.push(atMost(`${name}, median of ${loads} loads`, median(times), goalMs, 'ms'));
    }
    return figures;
  }).finally(() => browser.close());
}

export default (): Promise<Figure[]> => withEntryBatch(trial, { fieldCount: 2 });
