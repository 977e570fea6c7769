export type Cell = {
  /** What a spreadsheet program shows in a column that is wide enough. */
  text: string;
  /** Its value, unless it is text, a date, a time or a percentage. */
  number?: number;
  /** The day that a date cell holds, as YYYY-MM-DD, however it is shown. */
  day?: string;
  /** Why `text` may not be what its author meant. */
  flaw?: 'error' | 'uncalculated' | 'rounded' | 'regional date';
};

/** `cells` has holes where cells are empty. */
export type SheetRow = { number: number; hidden: boolean; cells: (Cell | undefined)[] };

/** `rows` leaves out empty ones. */
export type Sheet = { name: string; hidden: boolean; rows: () => SheetRow[] };

export type SheetOptions = {
  /** Reading stops with an error past this many rows that are not empty. */
  maxRows: number;
  /** How to show dates whose format follows the reader's regional settings, such as `dd/mm/yyyy`. */
  dateFormat?: string;
  /** Whose decimal mark, digit groups and month names to show, such as `de`. */
  locale?: string;
};

export const maxColumns = 16_384;

export function addRow(rows: SheetRow[], row: SheetRow, { maxRows }: SheetOptions): void {
  if (row.cells.length > 0) rows.push(row);
  if (rows.length > maxRows) throw new Error(`it has more than the limit of ${maxRows} rows`);
}

/** A cell that is merged with the ones below it shows in each of their rows. */
export function fillMerged(rows: SheetRow[], merges: { column: number; top: number; bottom: number }[]) {
  const indexes = new Map(merges.length > 0 ? rows.map(({ number }, index) => [number, index]) : []);
  for (const { column, top, bottom } of merges) {
    const first = indexes.get(top) ?? rows.length;
    for (let index = first + 1, row; (row = rows[index]) && row.number <= bottom; index++) {
      row.cells[column] = rows[first]?.cells[column];
    }
  }
}

export const columnLetters = (index: number): string =>
  (index < 26 ? '' : columnLetters(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));
