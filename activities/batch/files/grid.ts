import type { Cell, SheetRow } from '../../../targets/perception/documents/sheet.ts';

export const maxRows = 200_000;

export type GridCell = Omit<Cell, 'flaw'> & { flaw?: Cell['flaw'] | 'nested' };

/** `fault` says why a row could not be read at all. */
export type GridRow = Omit<SheetRow, 'cells'> & { cells: (GridCell | undefined)[]; fault?: string };

/** One sheet, or a text file, without its empty rows. In a `delimited` one, every row has all its cells. */
export type Grid = { name?: string; delimited?: boolean; rows: GridRow[] };

/** Spaces around a cell's text cannot be seen in a spreadsheet. Line breaks and tabs are left to be checked. */
export const withoutPadding = (text: string): string =>
  text === text.trim() ? text : text.replace(/^\p{Zs}+/u, '').replace(/(?<!\p{Zs})\p{Zs}+$/u, '');

export const textsOf = (row: GridRow, width = row.cells.length): string[] =>
  Array.from({ length: width }, (_, column) => row.cells[column]?.text ?? '');

export const isBlank = ({ cells, fault }: GridRow): boolean =>
  !fault && cells.every((cell) => !cell?.flaw && !cell?.text.trim());
