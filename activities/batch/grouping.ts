import type { PlannedRow } from '../../artifacts-schema/batch.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { mostListItems } from '../../artifacts-schema/parameter.ts';
import { plainKey } from './earlier-entries.ts';
import type { RowsFile } from './files/read-rows.ts';

export type List = { name: string; fields: string[] };

/** The list that `--group-by` fills, one item from each row. */
export function listIn(pack: Pack): List {
  const [list, another] = Object.entries(pack.parameters).filter(([, { type }]) => type === 'list');
  if (list && !another) return { name: list[0], fields: list[1].fields ?? [] };
  throw new UsageError(
    `--group-by fills one list, and "${pack.name}" has ${list ? 'several' : 'none'}. Leave it out.`,
  );
}

export const listOf = ({ fields }: List, rows: PlannedRow[]): string =>
  JSON.stringify(
    rows.map(({ values }) => Object.fromEntries(fields.map((field) => [field, values[field] ?? '']))),
  );

/**
 * Makes one row of all those with the same cell in `column`, wherever they stand. They must agree in each of the
 * `shared` parameters, and in the key.
 */
export function groupRows(
  { rows, header }: RowsFile,
  list: List,
  { column, key, shared }: { column: number; key?: number; shared: string[] },
): { rows: PlannedRow[]; problems: RowsFile['problems'] } {
  const problems: RowsFile['problems'] = [];
  const title = `"${header[column]}"`;
  function merge([first, ...rest]: PlannedRow[], group: string): PlannedRow[] {
    if (!first) return [];
    const complain = ({ number: row }: PlannedRow, message: string) => problems.push({ row, message });
    if (group === '')
      for (const row of [first, ...rest]) complain(row, `${title} is empty. Fill it in on every row.`);
    else if (rest.length >= mostListItems)
      complain(first, `Over ${mostListItems} rows have its ${title}. Split them.`);
    for (const row of group === '' ? [] : rest) {
      const differing = shared.filter((name) => row.values[name] !== first.values[name]);
      if (key !== undefined && row.cells[key] !== first.cells[key]) differing.push(header[key] ?? '');
      if (differing[0])
        complain(
          row,
          `It has the ${title} of row ${first.number}, and another "${differing[0]}". Make them agree.`,
        );
    }
    const values = { ...first.values, [list.name]: listOf(list, [first, ...rest]) };
    return [{ ...first, values, grouped: rest.map(({ number, cells }) => ({ number, cells })) }];
  }
  const groups = Map.groupBy(rows, ({ cells }) => plainKey(cells[column] ?? ''));
  return { rows: [...groups].flatMap(([group, members]) => merge(members, group)), problems };
}
