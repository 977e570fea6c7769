import type { BatchPlan } from '../../artifacts-schema/batch.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { BatchOptions } from '../../artifacts-schema/operations/batches.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { parametersOfType, valueChecker, withPlainLineBreaks } from '../run/values.ts';
import { hashOf } from '../store/blobs.ts';
import { type Key, plainKey } from './earlier-entries.ts';
import { columnNames, findColumn } from './files/columns.ts';
import { readRows, type RowsFile } from './files/read-rows.ts';
import { checkResultsPath, defaultResultsPath } from './files/write-results.ts';
import { ledgerColumns } from './row-source.ts';

export type CheckedRows = Pick<BatchPlan, 'table' | 'header' | 'rows' | 'out'> & {
  key?: Key;
  notes: string[];
};

type Problem = RowsFile['problems'][number];

const listedProblems = 1000;

function valueProblems(pack: Pack, { rows }: RowsFile, { allowEmpty }: BatchOptions): Problem[] {
  const check = valueChecker(pack);
  function problemWith(name: string, value: string): string | undefined {
    const missing = value === '' && !allowEmpty && pack.parameters[name]?.default === undefined;
    return missing
      ? `"${name}" is empty. Fill it in, or give --allow-empty.`
      : check(name, withPlainLineBreaks(value));
  }
  return rows.flatMap(({ number: row, values }) =>
    Object.entries(values).flatMap(([name, value]) => {
      const message = problemWith(name, value);
      return message ? [{ row, message }] : [];
    }),
  );
}

function keyProblems({ rows, header, columns: [column] }: RowsFile): Problem[] {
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

function keyIn(
  { header, columns: [column] }: RowsFile,
  parameters: string[],
  map?: string[],
): Key | undefined {
  if (column === undefined) return undefined;
  const filled = [...columnNames(parameters, map)].find(([, title]) => findColumn(header, title) === column);
  return { column: ledgerColumns(header)[column] ?? '', parameter: filled?.[0] };
}

/** Reads the file and checks every row. One `UsageError` lists all that is wrong. */
export async function readCheckedRows(pack: Pack, options: BatchOptions): Promise<CheckedRows> {
  const { file, out = defaultResultsPath(file), key, reading } = options;
  const names = parametersOfType(pack, 'text');
  const defaults = Object.fromEntries(names.map((name) => [name, pack.parameters[name]?.default]));
  const { required = [], optional } = Object.groupBy(names, (name) =>
    defaults[name] === undefined ? 'required' : 'optional',
  );
  const read = await readRows(file, { required, optional, columns: key === undefined ? [] : [key] }, reading);
  // What else is wrong with a row that could not be read says nothing.
  const unread = new Set(read.problems.map(({ row }) => row));
  const others = [...valueProblems(pack, read, options), ...keyProblems(read)].filter(
    ({ row }) => !unread.has(row),
  );
  refuseProblems(file, [...read.problems, ...others]);
  await checkResultsPath(out, file);

  const { header, notes } = read;
  const rows = read.rows.map((row) => {
    const values = new Map(Object.entries(row.values));
    const valueOf = (name: string) => withPlainLineBreaks(values.get(name) ?? defaults[name] ?? '');
    return { ...row, values: Object.fromEntries(names.map((name) => [name, valueOf(name)])) };
  });
  const table = hashOf(
    Buffer.from(JSON.stringify([header, rows.map(({ number, cells }) => [number, cells])])),
  );
  return { table, header, rows, out, key: keyIn(read, names, reading.map), notes };
}
