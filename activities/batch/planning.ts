import type { PlannedRow, RowResult } from '../../artifacts-schema/batch.ts';
import type { BatchOptions } from '../../artifacts-schema/operations/batches.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { itemsIn } from '../../artifacts-schema/parameter.ts';
import { truthOf } from '../../artifacts-schema/parameter-text.ts';
import type { Values } from '../../artifacts-schema/template.ts';
import { readLedger } from '../run/ledger.ts';
import type { Store } from '../store/store.ts';
import type { CheckedRows } from './checked-rows.ts';
import { demonstrationsOf } from './demonstrations.ts';
import { type Entered, type Match, matchEarlier } from './earlier-entries.ts';
import { sourcesIn } from './row-source.ts';

type Choices = Pick<BatchOptions, 'again' | 'overlap' | 'limit'>;

/** One spelling for values that would be entered alike. */
function comparable({ parameters }: Pack, values: Values): Values {
  function spell(name: string, value: string): string {
    const { type, fields } = parameters[name] ?? {};
    if (type === 'boolean') return String(truthOf(value) ?? value);
    return type === 'list' ? JSON.stringify(itemsIn(value) ?? value, fields) : value;
  }
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, spell(name, value)]));
}

const origin = ({ runId, at }: Entered) =>
  `${runId ? `by ${runId}` : 'in the demonstration'} on ${at.slice(0, 10)}`;

function settle(
  values: Values,
  match: Match | undefined,
  { again, overlap }: Choices,
): RowResult | undefined {
  if (!match) return undefined;
  const { entry, ambiguous } = match;
  const { runId, outputs } = entry;
  if (entry.state === 'uncertain') {
    const reason = `It may have been entered ${origin(entry)}. Settle that with "reprise reconcile".`;
    return { outcome: 'reconciliation_required', reason, runId, outputs };
  }
  if (again || (ambiguous && overlap === 'enter')) return undefined;
  const changed = Object.keys(entry.values).filter(
    (name) => (values[name] ?? entry.values[name]) !== entry.values[name],
  );
  const difference = changed.length > 0 ? `, with another ${changed.join(', ')}` : '';
  return { outcome: 'skipped', reason: `It was entered ${origin(entry)}${difference}.`, runId, outputs };
}

/** Decides by the ledger which rows to enter, or lists those that a person must decide about. */
export async function planRows(
  store: Store,
  pack: Pack,
  checked: CheckedRows,
  choices: Choices,
): Promise<{ rows: PlannedRow[] } | { ambiguous: string[] }> {
  const earlier = await Promise.all([demonstrationsOf(store, pack), readLedger(store, pack.name)]);
  const entries = earlier.flat().map((entry) => ({ ...entry, values: comparable(pack, entry.values) }));
  const sourceOf = sourcesIn(checked);
  const candidates = checked.rows.map((row) => ({
    values: comparable(pack, row.values),
    source: sourceOf(row),
  }));
  const matches = matchEarlier(candidates, checked.table, entries, checked.key);
  const ambiguous = matches.flatMap((match, at) =>
    match?.ambiguous ? [`Row ${checked.rows[at]?.number} was entered ${origin(match.entry)}.`] : [],
  );
  if (ambiguous.length > 0 && !choices.again && !choices.overlap) return { ambiguous };

  const beyondLimit: RowResult = { outcome: 'pending', reason: 'It is beyond --limit.', outputs: {} };
  let room = choices.limit ?? Infinity;
  const rows = checked.rows.map((row, at) => ({
    ...row,
    settled:
      settle(candidates[at]?.values ?? {}, matches[at], choices) ?? (room-- > 0 ? undefined : beyondLimit),
  }));
  return { rows };
}
