import type { BatchPlan, PlannedRow } from '../../artifacts-schema/batch.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { BatchOptions } from '../../artifacts-schema/operations/batches.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { parametersOfType, valueChecker, withPlainLineBreaks } from '../run/values.ts';
import { hashOf } from '../store/blobs.ts';
import { type Key, plainKey } from './earlier-entries.ts';
import { columnNames, findColumn } from './files/columns.ts';
import { readRows, type RowsFile } from './files/read-rows.ts';
import { checkResultsPath, defaultResultsPath } from './files/write-results.ts';
import { groupRows, type List, listIn, listOf } from './grouping.ts';
import { ledgerColumns } from './row-source.ts';

export type CheckedRows = Pick<BatchPlan, 'table' | 'header' | 'rows' | 'out'> & {
  key?: Key;
  notes: string[];
};

type Problem = RowsFile['problems'][number];

const listedProblems = 1000;

function valueProblems(pack: Pack, rows: PlannedRow[], { allowEmpty }: BatchOptions, list?: List): Problem[] {
  const check = valueChecker(pack);
  function problemWith(name: string, value: string): string | undefined {
    const { type, default: fallback } = pack.parameters[name] ?? {};
    const missing = value === '' && !allowEmpty && fallback === undefined && type !== 'boolean';
    return missing ? `"${name}" is empty. Fill it in, or give --allow-empty.` : check(name, value);
  }
  return rows.flatMap((row) => {
    const values = list ? { ...row.values, [list.name]: listOf(list, [row]) } : row.values;
    const messages = new Set(
      Object.entries(values).flatMap(([name, value]) => problemWith(name, value) ?? []),
    );
    return [...messages].map((message) => ({ row: row.number, message }));
  });
}

function keyProblems(rows: PlannedRow[], header: string[], column?: number): Problem[] {
  if (column === undefined) return [];
  const firstRows = new Map<string, number>();
  return rows.flatMap(({ number: row, cells }) => {
    const key = plainKey(cells[column] ?? '');
    if (key === '') return [{ row, message: `The key "${header[column]}" is empty. Fill it in.` }];
    const first = firstRows.get(key);
    if (first === undefined) firstRows.set(key, row);
    const message = `It has the same "${header[column]}" as row ${first}. Remove one, or choose another --key.`;
    return first === undefined ? [] : [{ row, message }];
  });
}

function refuseProblems(file: string, problems: Problem[]): void {
  if (problems.length === 0) return;
  const lines = problems
    .toSorted((a, b) => a.row - b.row)
    .map(({ row, message }) => `\n  Row ${row}: ${message}`);
  const more = lines.length > listedProblems ? `\n  There are ${lines.length - listedProblems} more.` : '';
  throw new UsageError(
    `Nothing was entered. Correct this in ${file}:${lines.slice(0, listedProblems).join('')}${more}`,
  );
}

function keyAt(column: number, header: string[], parameters: string[], map?: string[]): Key {
  const filled = [...columnNames(parameters, map)].find(([, title]) => findColumn(header, title) === column);
  return { column: ledgerColumns(header)[column] ?? '', parameter: filled?.[0] };
}

async function readFor(
  pack: Pack,
  names: string[],
  { file, key, groupBy, reading }: BatchOptions,
): Promise<RowsFile> {
  const mayLack = Object.values(pack.parameters).flatMap(({ optionalFields = [] }) => optionalFields);
  const { required = [], optional } = Object.groupBy(names, (name) =>
    (pack.parameters[name] ? pack.parameters[name].default === undefined : !mayLack.includes(name))
      ? 'required'
      : 'optional',
  );
  const dates = names.filter((name) => pack.parameters[name]?.type === 'date');
  const columns = [groupBy, key].filter((column) => column !== undefined);
  const read = await readRows(file, { required, optional, dates, columns }, reading);
  for (const { values } of read.rows)
    for (const [name, value] of Object.entries(values)) values[name] = withPlainLineBreaks(value);
  return read;
}

/** Reads the file and checks every row. One `UsageError` lists all that is wrong. */
export async function readCheckedRows(pack: Pack, options: BatchOptions): Promise<CheckedRows> {
  const { file, out = defaultResultsPath(file) } = options;
  const list = options.groupBy === undefined ? undefined : listIn(pack);
  const parameters = parametersOfType(pack, 'text');
  const shared = parameters.filter((name) => name !== list?.name);
  const names = [...new Set([...shared, ...(list?.fields ?? [])])];
  const read = await readFor(pack, names, options);
  const { header, notes, columns } = read;
  const key = options.key === undefined ? undefined : columns.at(-1);
  const runs = list
    ? groupRows(read, list, { column: columns[0] ?? 0, key, shared })
    : { rows: read.rows, problems: [] };

  // What else is wrong with a row that could not be read says nothing.
  const unread = new Set(read.problems.map(({ row }) => row));
  const others = [
    ...valueProblems(pack, read.rows, options, list),
    ...runs.problems,
    ...keyProblems(runs.rows, header, key),
  ];
  refuseProblems(file, [...read.problems, ...others.filter(({ row }) => !unread.has(row))]);
  await checkResultsPath(out, file);

  const rows = runs.rows.map((row) => {
    const given = new Map(Object.entries(row.values));
    const values = parameters.map((name) => [name, given.get(name) ?? pack.parameters[name]?.default ?? '']);
    return { ...row, values: Object.fromEntries(values) as PlannedRow['values'] };
  });
  const table = hashOf(
    Buffer.from(JSON.stringify([header, read.rows.map(({ number, cells }) => [number, cells])])),
  );
  return {
    table,
    header,
    rows,
    out,
    notes,
    key: key === undefined ? undefined : keyAt(key, header, names, options.reading.map),
  };
}
