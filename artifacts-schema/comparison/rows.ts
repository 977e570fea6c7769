import { fill, type Values } from '../template.ts';
import type { Finding } from '../verdict.ts';
import type { ExpectedRow, SqliteVerifier } from '../verifier.ts';
import type { Row } from '../watch.ts';
import { counted, pair, refutation } from './pairing.ts';
import { fitsRow, matchesAny, mismatchOf, quoteFields, type Scope } from './values.ts';

export type SeenRow = {
  table: string;
  change: ExpectedRow['change'];
  after: Row;
  /** Whether it fitted `where` before, and if it is still there, has kept its `unnamedColumns`. */
  was: (expected: ExpectedRow) => 'another row' | 'overwritten' | 'as expected';
};

/** The column that leads to a field of a linked row, or nothing for the row's own field. */
export const linkOf = (field: string, row: Row): string | undefined =>
  /^[^.]+(?=\.)/.exec(field)?.find((column) => Object.hasOwn(row, column));

/** What a changed row must keep, as text. */
export function unnamedColumns({ holds = [] }: ExpectedRow, values: Values, row: Row): string {
  const named = holds.map(({ field = '' }) => fill(field, values)).map((name) => linkOf(name, row) ?? name);
  return JSON.stringify(Object.entries(row).filter(([name]) => !named.includes(name) && !linkOf(name, row)));
}

export function compareRows(verifier: SqliteVerifier, scope: Scope, changes: SeenRow[]): Finding {
  const { values } = scope;
  const seen = changes.filter(({ table }) => !matchesAny(verifier.ignore, values, table));
  const isLike = (expected: ExpectedRow, row: SeenRow) =>
    expected.change === row.change && fill(expected.table, values) === row.table;
  const fits = (expected: ExpectedRow, row: SeenRow) =>
    isLike(expected, row) &&
    fitsRow(expected.holds ?? [], values, row.after) &&
    (row.change === 'new' || row.was(expected) === 'as expected');

  const place = fill(verifier.path, values);
  const { missing, extra } = pair(verifier.rows, seen, fits, ({ optional }) => optional);
  if (missing.length + extra.length === 0) {
    const reason = seen.length > 0 ? `${tally(seen).join(', ')} as expected, and nothing else` : 'no row';
    return { verdict: 'confirmed', reason: `${place}: ${reason} changed.` };
  }
  const faults = missing.map((expected) => {
    const nearest = extra.findIndex((row) => isLike(expected, row));
    return faultOf(expected, scope, nearest < 0 ? undefined : extra.splice(nearest, 1)[0]);
  });
  return refutation(place, [...faults, ...tally(extra).map((rows) => `${rows} too many`)], seen.length === 0);
}

const tally = (rows: SeenRow[]) =>
  [...Map.groupBy(rows, ({ change, table }) => `${change}\0${table}`).values()].map(
    (group) => `${counted(group.length, `${group[0]?.change} row`)} in ${group[0]?.table}`,
  );

function faultOf(expected: ExpectedRow, scope: Scope, nearest?: SeenRow): string {
  const { change, where = [], holds = [] } = expected;
  const table = fill(expected.table, scope.values);
  const fields = quoteFields(change === 'new' ? holds : where, scope);
  const wanted = fields && ` with ${fields}`;
  if (!nearest) return `${table} has no ${change} row${wanted}`;
  const was = change === 'new' ? 'as expected' : nearest.was(expected);
  if (was === 'another row') return `the ${change} row in ${table} is not the one${wanted}`;
  const mismatch = mismatchOf(holds, scope, nearest.after) || 'other columns were overwritten as well';
  return `in the ${change} row of ${table}, ${mismatch}`;
}
