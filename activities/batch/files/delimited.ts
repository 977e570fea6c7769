import Papa from 'papaparse';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import { findHeader, headerSearchRows } from './columns.ts';
import { type Grid, type GridCell, type GridRow, isBlank, maxRows, withoutPadding } from './grid.ts';

/** How a spreadsheet program saves a long id to text after it has taken it for a number. */
const shortened = /^\d([.,]\d+)?E\+(1[1-9]|[2-9]\d)$/;

function cellOf(written: string): GridCell {
  // Exports write ="007" to keep zeros, and people type a space between a comma and a quotation mark.
  const [, inner] = /^(?:=| +)"((?:[^"]|"")*)" *$/.exec(written) ?? [];
  const text = withoutPadding(inner?.replaceAll('""', '"') ?? written);
  return shortened.test(text) ? { text, flaw: 'rounded' } : { text };
}

function parse(text: string, delimiter: string, limit: number): GridRow[] {
  const rows: GridRow[] = [];
  let number = 0;
  Papa.parse<string[]>(text, {
    delimiter,
    newline: '\n',
    step({ data, errors }, parser) {
      const fault =
        errors.length > 0 ? 'A quotation mark is not closed. Inside quotes, write " as "".' : undefined;
      const row = { number: ++number, hidden: false, cells: data.map(cellOf), fault };
      if (!isBlank(row) && rows.push(row) >= limit) parser.abort();
    },
  });
  return rows;
}

/** The delimiter that gives the best header. Counting them would mistake decimal commas for delimiters. */
function chooseDelimiter(text: string, wanted: string[], usual: string): string {
  const sample = text.slice(0, 2 ** 20);
  const [best] = [...new Set([usual, ',', ';', '\t', '|'])]
    .map((delimiter) => ({ delimiter, ...findHeader(parse(sample, delimiter, headerSearchRows), wanted) }))
    .toSorted((a, b) => b.matched - a.matched || (a.matched ? 0 : a.index - b.index) || b.width - a.width);
  return best?.delimiter ?? usual;
}

export function delimitedGrid(path: string, whole: string, wanted: string[], given?: string): Grid {
  const [hint = '', hinted] = /^"?sep=(.)"?\n/i.exec(whole) ?? [];
  const text = whole.slice(hint.length);
  const named = given?.replace(/^(tab|\\t)$/, '\t') ?? hinted;
  if (named !== undefined && !/^[^"\n\r]$/.test(named)) {
    throw new UsageError(`"${named}" cannot separate cells. Give --delimiter one character, or "tab".`);
  }
  const delimiter = named ?? chooseDelimiter(text, wanted, /\.tsv$/i.test(path) ? '\t' : ',');
  const rows = parse(text, delimiter, maxRows + 1);
  if (rows.length > maxRows) throw new Error(`it has more than the limit of ${maxRows} rows`);
  return { delimited: true, rows };
}
