import { UsageError } from '../../artifacts-schema/errors.ts';
import { LedgerEntry } from '../../artifacts-schema/ledger.ts';
import { ledgerName, packsInLedger, readLedger } from '../run/ledger.ts';
import { updateNamed } from '../store/named.ts';
import type { Store } from '../store/store.ts';

export type Uncertain = LedgerEntry & { name: string };

export async function uncertainEntries(store: Store, pack?: string): Promise<Uncertain[]> {
  const names = pack === undefined ? await packsInLedger(store) : [pack];
  const ledgers = await Promise.all(
    names.map(async (name) => (await readLedger(store, name)).map((entry) => ({ ...entry, name }))),
  );
  return ledgers.flat().filter(({ state }) => state === 'uncertain');
}

/** Returns what is still uncertain. Nothing changes unless every verdict is about an uncertain run. */
export async function reconcile(
  store: Store,
  pack: string | undefined,
  verdicts: Map<string, 'done' | 'redo'>,
): Promise<Uncertain[]> {
  const uncertain = await uncertainEntries(store, pack);
  const stray = verdicts.keys().find((runId) => !uncertain.some((entry) => entry.runId === runId));
  if (stray !== undefined)
    throw new UsageError(`"${stray}" is not an uncertain run. "reprise reconcile" lists them.`);
  for (const { name, runId } of uncertain.filter((entry) => verdicts.has(entry.runId))) {
    await updateNamed(store, LedgerEntry, ledgerName(name, runId), (entry): LedgerEntry | undefined => {
      if (entry?.state !== 'uncertain') return entry;
      return verdicts.get(runId) === 'done'
        ? { ...entry, state: 'entered', reason: 'A person found it done.' }
        : undefined;
    });
  }
  return uncertain.filter(({ runId }) => !verdicts.has(runId));
}
