import { compareRows, linkOf, type SeenRow, unnamedColumns } from '../../artifacts-schema/comparison/rows.ts';
import { fitsRow, type Scope } from '../../artifacts-schema/comparison/values.ts';
import { anyText, literal } from '../../artifacts-schema/template.ts';
import type { Finding } from '../../artifacts-schema/verdict.ts';
import type { ExpectedRow, Field, SqliteVerifier } from '../../artifacts-schema/verifier.ts';
import { type Row, type RowChange, withheld } from '../../artifacts-schema/watch.ts';
import type { Demonstration } from './likeness.ts';
import { fieldsOf, type Subject } from './row-fields.ts';
import { isGenerated } from './text-patterns.ts';

/** A changed row is picked by what it held before, and checked by the columns that changed. */
function subjectsOf({
  before = {},
  after = {},
  change,
  ids,
}: RowChange): [picked: Subject, written: Subject] {
  const hasChanged = (column: string) =>
    before[linkOf(column, after) ?? column] !== after[linkOf(column, after) ?? column];
  const written =
    change === 'new' ? after : Object.fromEntries(Object.entries(after).filter(([name]) => hasChanged(name)));
  return [
    { row: before, ids },
    { row: written, ids },
  ];
}

const isTime = (cell: string | number) => isGenerated(String(cell)) || Number(cell) > 1e9;

/** The columns that changed without following a parameter. When nothing else says what to write, words are kept. */
function otherChanges(written: Row, holds: Field[]): Field[] {
  const isWords = (cell: unknown): cell is string =>
    typeof cell === 'string' && /^\D+$/.test(cell) && !cell.includes(withheld);
  return Object.entries(written)
    .filter(([column]) => !linkOf(column, written) && !holds.some(({ field }) => field === literal(column)))
    .map(([column, cell]) => ({
      field: literal(column),
      is: holds.length === 0 && isWords(cell) ? literal(cell) : anyText,
    }));
}

export function expectedRows(changes: RowChange[], demonstration: Demonstration): ExpectedRow[] {
  const subjects = changes.map(subjectsOf);
  const fields = fieldsOf(subjects.flat(), demonstration);
  return changes.map(({ change, table }, index) => {
    const [where = [], holds = []] = fields.slice(2 * index);
    const written = subjects[index]?.[1].row ?? {};
    const isBookkeeping = change === 'changed' && where.length + holds.length === 0;
    return {
      change,
      table: literal(table),
      ...(change !== 'new' && { where }),
      ...(change === 'new' && { holds }),
      ...(change === 'changed' && { holds: [...holds, ...otherChanges(written, holds)] }),
      // A time of last use stays the same when two runs fall within a second or a day.
      ...(isBookkeeping && Object.values(written).every(isTime) && { optional: true }),
    };
  });
}

/** What a run would conclude from these changes. */
export function judgeRowChanges(verifier: SqliteVerifier, scope: Scope, changes: RowChange[]): Finding {
  const { values } = scope;
  const seen = changes.map(({ table, change, before = {}, after = {} }): SeenRow => {
    const was: SeenRow['was'] = (expected) => {
      if (!fitsRow(expected.where ?? [], values, before)) return 'another row';
      const isKept = unnamedColumns(expected, values, before) === unnamedColumns(expected, values, after);
      return isKept || change === 'deleted' ? 'as expected' : 'overwritten';
    };
    return { table, change, after, was };
  });
  return compareRows(verifier, scope, seen);
}
