import pMap from 'p-map';
import { LedgerEntry } from '../../artifacts-schema/ledger.ts';
import { isSuccess } from '../../artifacts-schema/outcome.ts';
import type { Receipt } from '../../artifacts-schema/receipt.ts';
import type { RunRequest } from '../../artifacts-schema/run.ts';
import { getNamed, namesIn } from '../store/named.ts';
import { putArtifact, type Store } from '../store/store.ts';

const folderOf = (pack: string) => `ledger/${pack}`;
export const ledgerName = (pack: string, runId: string): string => `${folderOf(pack)}/${runId}`;

export const packsInLedger = async (store: Store): Promise<string[]> => [
  ...new Set((await namesIn(store, 'ledger')).map((name) => name.slice(0, name.indexOf('/')))),
];

export const mayHaveCommitted = ({ steps }: Receipt): boolean =>
  steps.some(({ commits, status }) => commits && (status === 'done' || status === 'unknown'));

/** A rehearsal, and a run that failed before any commit, leave no entry. */
export async function enterInLedger(
  store: Store,
  { name, row, episode }: RunRequest,
  receipt: Receipt,
): Promise<void> {
  const { runId, startedAt, outcome, reason, values, outputs, rehearsal } = receipt;
  if (rehearsal || episode?.isReset || !(isSuccess(outcome) || mayHaveCommitted(receipt))) return;
  const entry = await putArtifact(store, LedgerEntry, {
    format: 'reprise.ledger-entry',
    version: 1,
    ...{ runId, at: startedAt, reason, values, outputs, row },
    state: isSuccess(outcome) ? 'entered' : 'uncertain',
  });
  await store.swap(ledgerName(name, runId), undefined, entry);
}

/** Oldest first. */
export async function readLedger(store: Store, pack: string): Promise<LedgerEntry[]> {
  const names = await store.names(folderOf(pack));
  const entries = await pMap(names, (name) => getNamed(store, LedgerEntry, name), { concurrency: 32 });
  return entries.filter((entry) => entry !== undefined).toSorted((a, b) => a.at.localeCompare(b.at));
}
