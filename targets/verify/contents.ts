import { isUtf8 } from 'node:buffer';
import Papa from 'papaparse';
import type { Entry, Row } from '../../artifacts-schema/watch.ts';
import { isZip } from '../perception/documents/office-package.ts';
import { readOffice } from '../perception/documents/office.ts';
import { columnLetters, type Sheet } from '../perception/documents/sheet.ts';
import { decode, markedEncoding, withLineFeeds } from '../perception/documents/text.ts';
import { jsonRowsIn } from './json-rows.ts';

export const maxContentBytes = 32 * 2 ** 20;
const maxSheetRows = 200_000;

export type Reading = { path: string; form: 'lines' | 'rows'; delimiter?: string };

/** Gives nothing for bytes that are not text. What is not Unicode is taken for the usual Windows code page. */
export function textOf(bytes: Uint8Array): string | undefined {
  const encoding = markedEncoding(bytes) ?? (isUtf8(bytes) ? 'utf-8' : 'windows-1252');
  const text = decode(bytes, encoding);
  return text.includes('\0') || text.startsWith('%PDF-') ? undefined : withLineFeeds(text);
}

const linesOf = (text: string) => (text === '' ? [] : text.replace(/\n$/, '').split('\n'));

const rowOf = (cells: (string | number | undefined)[]): Row =>
  Object.fromEntries(
    cells.flatMap((cell = '', index) => (cell === '' ? [] : [[columnLetters(index), cell]])),
  );

const sheetRows = (sheets: Sheet[]): Row[] =>
  sheets.flatMap((sheet, index) =>
    sheet.rows().map(({ cells }) => ({
      ...rowOf(cells.map((cell) => cell?.number ?? cell?.text)),
      ...(index > 0 && { '(sheet)': sheet.name }),
    })),
  );

const usualDelimiter = (path: string) => ({ csv: ',', tsv: '\t' })[path.slice(-3).toLowerCase()];

/** The delimiter of a CSV or TSV file, if it is not the one that its extension implies. */
export function unusualDelimiter(path: string, bytes: Uint8Array): string | undefined {
  if (usualDelimiter(path) !== ',') return undefined;
  const sample = textOf(bytes) ?? '';
  // A semicolon file's commas are decimal marks, so they may well outnumber its semicolons.
  const splits = (delimiter: string) =>
    Papa.parse<string[]>(sample, { delimiter, preview: 10, skipEmptyLines: true }).data.every(
      (cells) => cells.length > 1 && !cells.some((cell) => /,"|",/.test(cell)),
    );
  return sample === '' ? undefined : ['\t', ';', '|'].find(splits);
}

/** A file's lines or rows, or nothing if it cannot be read that way. Throws for a damaged document. */
export function entriesOf(bytes: Uint8Array, reading: Reading): Entry[] | undefined {
  if (isZip(bytes)) return officeEntries(bytes, reading);
  const text = textOf(bytes);
  if (text === undefined) return undefined;
  if (reading.form === 'lines') return linesOf(text);
  const { delimiter = usualDelimiter(reading.path) } = reading;
  if (delimiter === undefined) return /^\s*([[{]|$)/.test(text) ? jsonRowsIn(text) : undefined;
  return Papa.parse<string[]>(text, { delimiter, newline: '\n', skipEmptyLines: true }).data.map(rowOf);
}

function officeEntries(bytes: Uint8Array, { form }: Reading): Entry[] | undefined {
  const document = readOffice(bytes, { maxRows: maxSheetRows });
  if (!document) return undefined;
  if ('sheets' in document) return form === 'rows' ? sheetRows(document.sheets) : undefined;
  return form === 'lines' ? linesOf(document.paragraphs.join('\n')) : undefined;
}

export const identityOf = (entry: Entry): string =>
  typeof entry === 'string' ? entry : JSON.stringify(entry);
