import Papa from 'papaparse';
import { guarded } from './formula-guard.ts';

export function delimited(table: string[][], delimiter: string): string {
  // Quoted, so that a program which splits at any of these finds no formula in the middle of a cell.
  const quotes = (cell: unknown) => /[,;\t]/.test(cell as string);
  const text = `${Papa.unparse(
    table.map((cells) => cells.map(guarded)),
    { delimiter, quotes },
  )}\r\n`;
  // Without a byte order mark, Excel takes UTF-8 for the local code page.
  return /\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text;
}
