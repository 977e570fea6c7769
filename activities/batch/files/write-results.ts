import { access, constants, rm, stat } from 'node:fs/promises';
import { dirname, extname } from 'node:path';
import writeExcelFile from 'write-excel-file/node';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import type { Values } from '../../../artifacts-schema/template.ts';
import { errorCodeOf, writePrivateFile } from '../../store/private-files.ts';
import { resultColumns } from './formula-guard.ts';
import { delimited } from './write-delimited.ts';

export type ResultRow = { cells: string[]; outcome: string; reason: string; runId?: string; outputs: Values };

const maxCellLength = 32_767;
const maxStandIns = 9;

function escaped(text: string): string {
  // The library looks texts up in a plain object, where it would find "constructor" and lose the cell.
  if (text in {}) return `_x00${text.charCodeAt(0).toString(16).toUpperCase()}_${text.slice(1)}`;
  return text.slice(0, maxCellLength).replace(/_(?=x[\dA-F]{4}_)/gi, '_x005F_');
}

function workbook(table: string[][]): Promise<Buffer> {
  // The text format keeps a cell from turning into a number or a formula when it is edited.
  const rows = table.map((cells) =>
    cells.map((text) => (text ? { type: String, format: '@', value: escaped(text) } : null)),
  );
  const sample = table.slice(0, 100);
  const widthOf = (column: number) =>
    Math.min(60, 2 + Math.max(...sample.map((cells) => cells[column]?.length ?? 0)));
  const columns = table[0]?.map((_, column) => ({ width: widthOf(column) }));
  return writeExcelFile(rows, { sheet: 'Results', stickyRowsCount: 1, columns }).toBuffer();
}

const encoders: Record<string, (table: string[][]) => string | Promise<Buffer>> = {
  '.csv': (table) => delimited(table, ','),
  '.tsv': (table) => delimited(table, '\t'),
  '.xlsx': workbook,
};

function encoderFor(path: string) {
  const encoder = encoders[extname(path).toLowerCase()];
  if (!encoder) throw new UsageError(`Cannot write results to ${path}. End its name in .csv, .tsv or .xlsx.`);
  return encoder;
}

function tableOf(header: string[], rows: ResultRow[]): string[][] {
  const outputs = [...new Set(rows.flatMap((row) => Object.keys(row.outputs)))];
  const added = [
    ...resultColumns,
    ...outputs.map((name) => (resultColumns.includes(name) ? `${name} (output)` : name)),
  ];
  const inputs = header.map((title) => (added.includes(title) ? `${title} (input)` : title));
  const body = rows.map(({ cells, outcome, reason, runId = '', outputs: values }) => [
    ...header.map((_, column) => cells[column] ?? ''),
    outcome,
    reason,
    runId,
    ...outputs.map((name) => (Object.hasOwn(values, name) ? (values[name] ?? '') : '')),
  ]);
  return [[...inputs, ...added], ...body];
}

const withSuffix = (path: string, suffix: string, extension = extname(path)) =>
  path.slice(0, path.length - extname(path).length) + suffix + extension;

export const defaultResultsPath = (rowsPath: string): string =>
  withSuffix(rowsPath, '.results', /\.(xlsx|xlsm|ods)$/i.test(rowsPath) ? '.xlsx' : '.csv');

/** Throws a `UsageError` now for a path that would fail, or destroy the rows, once the batch is under way. */
export async function checkResultsPath(path: string, rowsPath: string): Promise<void> {
  encoderFor(path);
  const [results, rows] = await Promise.all(
    [path, rowsPath].map((one) => stat(one, { bigint: true }).catch(() => undefined)),
  );
  const refuse = (cause: string) =>
    new UsageError(`Cannot write results to ${path}: ${cause}. Choose another file with --out.`);
  if (results && results.ino === rows?.ino && results.dev === rows.dev) throw refuse('it is the rows file');
  if (results && !results.isFile()) throw refuse('it is not a file');
  await access(`${dirname(path)}/.`, constants.W_OK).catch(() => {
    throw refuse('its folder is missing or cannot be written to');
  });
}

/**
 * Replaces the results file in one step, and returns where the results now are. On Windows a file that is open
 * in a spreadsheet program cannot be replaced, so they go beside it until it is closed.
 */
export async function writeResults(path: string, header: string[], rows: ResultRow[]): Promise<string> {
  const contents = await encoderFor(path)(tableOf(header, rows));
  const standIns = Array.from({ length: maxStandIns }, (_, at) =>
    withSuffix(path, ` (while open${at ? ` ${at + 1}` : ''})`),
  );
  for (const target of [path, ...standIns]) {
    try {
      await writePrivateFile(target, contents);
    } catch (error) {
      if (['EPERM', 'EBUSY', 'EACCES'].includes(errorCodeOf(error) ?? '')) continue;
      throw error;
    }
    await Promise.allSettled(
      standIns.filter((stale) => stale !== target).map((stale) => rm(stale, { force: true })),
    );
    return target;
  }
  throw new Error(`Cannot write ${path} or a file beside it. Close it, and check the folder's permissions.`);
}
