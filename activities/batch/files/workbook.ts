import { getLocale, isDateFormat } from 'numfmt';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import type { RowsOptions } from '../../../artifacts-schema/rows-options.ts';
import { readOffice } from '../../../targets/perception/documents/office.ts';
import type { Sheet } from '../../../targets/perception/documents/sheet.ts';
import { withLineFeeds } from '../../../targets/perception/documents/text.ts';
import { findHeader, plainName } from './columns.ts';
import { type Grid, isBlank, maxRows, withoutPadding } from './grid.ts';

const namesOf = (sheets: { name?: string }[]) => sheets.map(({ name }) => `"${name}"`).join(', ');

function gridOf(sheet: Sheet): Grid {
  const rows = sheet.rows();
  for (const { cells } of rows) {
    for (const cell of cells) if (cell) cell.text = withoutPadding(withLineFeeds(cell.text));
  }
  return { name: sheet.name, rows: rows.filter((row) => !isBlank(row)) };
}

function sheetNamed(path: string, sheets: Sheet[], wanted: string): Sheet {
  const sheet =
    sheets.find(({ name }) => name === wanted) ??
    sheets.find(({ name }) => plainName(name) === plainName(wanted)) ??
    sheets.filter(({ hidden }) => !hidden)[Number(wanted) - 1];
  if (!sheet)
    throw new UsageError(`${path} has no sheet "${wanted}". Give --sheet one of: ${namesOf(sheets)}.`);
  return sheet;
}

function assertFormats({ dateFormat, locale }: RowsOptions): void {
  if (dateFormat !== undefined && !isDateFormat(dateFormat)) {
    throw new UsageError(
      `"${dateFormat}" is not a date format. Write it as a spreadsheet does, such as dd/mm/yyyy.`,
    );
  }
  if (locale !== undefined && !(/^[a-z]{2}([-_]\w+)?$/i.test(locale) && getLocale(locale))) {
    throw new UsageError(`"${locale}" is not a known locale. Try one such as en, de, fr or pt-BR.`);
  }
}

/** The sheet that was asked for, or the only visible one that has the `required` columns and rows under them. */
export function workbookGrid(path: string, bytes: Buffer, required: string[], options: RowsOptions): Grid {
  assertFormats(options);
  const book = readOffice(bytes, { maxRows, dateFormat: options.dateFormat, locale: options.locale });
  if (!book || !('sheets' in book)) throw new Error('it is not a spreadsheet');
  if (options.sheet !== undefined) return gridOf(sheetNamed(path, book.sheets, options.sheet));
  const grids = book.sheets.filter(({ hidden }) => !hidden).map(gridOf);
  const scored = grids.map((grid) => ({ grid, ...findHeader(grid.rows, required) }));
  const fitting = scored.filter(
    ({ grid, matched, index }) => matched === required.length && grid.rows.length > index + 1,
  );
  if (fitting.length > 1) {
    const names = namesOf(fitting.map(({ grid }) => grid));
    throw new UsageError(`${path} has rows on several sheets: ${names}. Choose one with --sheet.`);
  }
  return (fitting[0] ?? scored.toSorted((a, b) => b.matched - a.matched)[0])?.grid ?? { rows: [] };
}
