import type { Receipt } from '../../artifacts-schema/receipt.ts';
import type { Store } from '../store/store.ts';
import { readEntries } from './run-log.ts';

const asJson = (document: unknown) => Buffer.from(`${JSON.stringify(document, undefined, 2)}\n`);

/** All that a receipt rests on, under names that sort in the order of the steps. */
export async function* evidenceFiles(
  store: Store,
  receipt: Receipt,
): AsyncGenerator<{ file: string; bytes: Buffer }> {
  yield { file: 'receipt.json', bytes: asJson(receipt) };
  yield { file: 'log.json', bytes: asJson(await readEntries(store, receipt.log)) };
  for (const [index, { step, frames }] of receipt.steps.entries()) {
    for (const moment of ['before', 'after'] as const) {
      const file = `${String(index + 1).padStart(3, '0')}-${step}-${moment}.png`;
      if (frames[moment]) yield { file, bytes: await store.get(frames[moment]) };
    }
  }
}
