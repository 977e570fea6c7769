import { readFile, stat } from 'node:fs/promises';
import { messageOf, UsageError } from '../../../artifacts-schema/errors.ts';
import type { RowsOptions } from '../../../artifacts-schema/rows-options.ts';
import type { Values } from '../../../artifacts-schema/template.ts';
import { isZip } from '../../../targets/perception/documents/office-package.ts';
import { errorCodeOf } from '../../store/private-files.ts';
import { columnNames, findColumn, findHeader } from './columns.ts';
import { delimitedGrid } from './delimited.ts';
import { isResultsHeader, unguarded } from './formula-guard.ts';
import { type Grid, type GridRow, textsOf } from './grid.ts';
import { jsonGrid } from './json-lines.ts';
import { problemsOf } from './row-problems.ts';
import { textOfFile } from './text-file.ts';
import { workbookGrid } from './workbook.ts';

const maxMegabytes = 64;

/** Parameters that need a column, parameters that may have one, and other columns that must be there, such as a key. */
export type Wanted = {
  required: string[];
  optional?: string[];
  columns?: string[];
  /** Parameters that take a date cell as YYYY-MM-DD, and not as it is shown. */
  dates?: string[];
};

export type RowsFile = {
  header: string[];
  /** Where each of `Wanted.columns` is in the header. */
  columns: number[];
  /** `number` is the one that a spreadsheet program shows. `values` has every parameter that has a column. */
  rows: { number: number; cells: string[]; values: Values }[];
  /** Nothing may be entered while there is one. */
  problems: { row: number; message: string }[];
  /** What was chosen or left out, for the person to see. */
  notes: string[];
};

async function bytesOf(path: string): Promise<Buffer> {
  const stats = await stat(path);
  if (!stats.isFile()) throw new Error('it is not a file');
  if (stats.size > maxMegabytes * 2 ** 20) throw new Error(`it is over the limit of ${maxMegabytes} MB`);
  const bytes = await readFile(path);
  if (bytes.toString('hex', 0, 4) === 'd0cf11e0')
    throw new Error('it is an old Excel file, or has a password');
  return bytes;
}

async function gridOf(
  path: string,
  names: { required: string[]; all: string[] },
  options: RowsOptions,
): Promise<Grid> {
  try {
    const bytes = await bytesOf(path);
    if (isZip(bytes)) return workbookGrid(path, bytes, names.required, options);
    if (options.sheet !== undefined) throw new UsageError(`${path} has no sheets. Leave out --sheet.`);
    const text = textOfFile(path, bytes, options.encoding);
    const isJson = /\.(jsonl?|ndjson)$/i.test(path) || /^\s*\{\s*"/.test(text);
    return isJson ? jsonGrid(text) : delimitedGrid(path, text, names.all, options.delimiter);
  } catch (error) {
    if (error instanceof UsageError) throw error;
    if (errorCodeOf(error) === 'ENOENT') throw new UsageError(`There is no file ${path}. Check its name.`);
    const remedy = /limit of/.test(messageOf(error))
      ? 'Split it into smaller files'
      : 'Save it as XLSX, ODS, CSV or JSON Lines';
    throw new UsageError(`Cannot read ${path}: ${messageOf(error)}. ${remedy}.`);
  }
}

function assertColumns(place: string, header: string[], names: string[]): void {
  const missing = [...new Set(names)].filter((name) => findColumn(header, name) === undefined);
  if (missing.length === 0) return;
  const list = (titles: string[]) =>
    titles
      .slice(0, 30)
      .map((title) => JSON.stringify(title.slice(0, 60)))
      .join(', ');
  throw new UsageError(
    `${place} has no column ${list(missing)}. Its columns are ${list(header.filter(Boolean))}. Rename one, or give --map PARAMETER=COLUMN.`,
  );
}

/** Leaves out hidden rows if asked to, and the header where joined files or printed pages repeat it. */
function rowsToEnter(
  rows: GridRow[],
  header: string[],
  { hiddenRows }: RowsOptions,
  notes: string[],
): GridRow[] {
  const isHeader = ({ cells }: GridRow) =>
    header.length > 1 && header.every((title, at) => title === (cells[at]?.text ?? ''));
  const shown = rows.filter(({ hidden }) => !hidden || hiddenRows !== 'skip');
  const kept = shown.filter((row) => !isHeader(row));
  if (shown.length < rows.length) notes.push(`Hidden rows left out: ${rows.length - shown.length}.`);
  if (kept.length < shown.length)
    notes.push(`Rows left out because they repeat the header: ${shown.length - kept.length}.`);
  return kept;
}

/** Reads a batch's rows as the text that a person sees. Throws a `UsageError` for what is wrong with the whole file. */
export async function readRows(path: string, wanted: Wanted, options: RowsOptions = {}): Promise<RowsFile> {
  const names = columnNames([...wanted.required, ...(wanted.optional ?? [])], options.map);
  const others = (wanted.columns ?? []).map((name) => names.get(name) ?? name);
  const tied = [...names].filter(([name, column]) => wanted.required.includes(name) || name !== column);
  const required = [...tied.map(([, column]) => column), ...others];
  const all = [...names.values(), ...others];

  const grid = await gridOf(path, { required, all }, options);
  const place = grid.name === undefined ? path : `Sheet "${grid.name}" of ${path}`;
  const { index, matched } = findHeader(grid.rows, all);
  const top = grid.rows[index];
  if (!top || top.cells.length === 0)
    throw new UsageError(`${place} is empty. It needs a header and a row under it.`);
  const header = textsOf(top, top.cells.findLastIndex((cell) => cell?.text) + 1);
  // With no column at all, every row would enter the same defaults.
  assertColumns(place, header, matched === 0 ? all : required);

  const found = [...names].map(([name, column]) => ({ name, column: findColumn(header, column) ?? -1 }));
  const bound = found.filter(({ column }) => column >= 0);
  const columns = others.map((name) => findColumn(header, name) ?? 0);
  const notes = [
    ...(grid.name === undefined ? [] : [`Reading sheet "${grid.name}".`]),
    ...(index > 0 ? [`The header is row ${top.number}. What stands above it is left out.`] : []),
    ...found
      .filter(({ column }) => column < 0)
      .map(({ name }) => `There is no column for ${name}, so every row takes its default.`),
  ];
  const body = rowsToEnter(grid.rows.slice(index + 1), header, options, notes);
  if (body.length === 0)
    throw new UsageError(`${place} has no rows under its header. Add the rows to enter.`);

  for (const { column } of bound.filter(({ name }) => wanted.dates?.includes(name))) {
    for (const { cells } of body) if (cells[column]?.day) cells[column] = { text: cells[column].day };
  }

  const layout = {
    header,
    used: [...new Set([...bound.map(({ column }) => column), ...columns])],
    delimited: grid.delimited,
  };
  const problems = body.flatMap((row, at) =>
    problemsOf(body, at, layout, options).map((message) => ({ row: row.number, message })),
  );
  const isGuarded = grid.delimited && isResultsHeader(header);
  const rows = body.map((row) => {
    const cells = isGuarded ? textsOf(row, header.length).map(unguarded) : textsOf(row, header.length);
    return {
      number: row.number,
      cells,
      values: Object.fromEntries(bound.map(({ name, column }) => [name, cells[column] ?? ''])),
    };
  });
  return { header, columns, rows, problems, notes };
}
