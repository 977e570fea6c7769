import { UsageError } from '../../../artifacts-schema/errors.ts';
import { type GridRow, textsOf } from './grid.ts';

/** How far down a title may push the header. */
export const headerSearchRows = 50;

/** A name without its case, accents, spacing and punctuation. */
export const plainName = (name: string): string =>
  name
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{M}]|[\u0300-\u036F]/gu, '') || name.trim();

/** The name of the column that each parameter is read from. */
export function columnNames(parameters: string[], map: string[] = []): Map<string, string> {
  const names = new Map(parameters.map((name) => [name, name]));
  for (const tie of map) {
    const [first, last] = [tie.indexOf('='), tie.lastIndexOf('=')];
    const sides = [
      [tie.slice(0, first), tie.slice(first + 1)],
      [tie.slice(last + 1), tie.slice(0, last)],
    ] as const;
    const [parameter, column] = (first > 0 && sides.find(([name]) => names.has(name))) || [];
    if (!parameter || !column) {
      throw new UsageError(
        `--map ${tie} ties no parameter to a column. Write PARAMETER=COLUMN with one of: ${parameters.join(', ')}.`,
      );
    }
    names.set(parameter, column);
  }
  return names;
}

export type Header = { index: number; matched: number; width: number };

/** The row that names the most of the wanted columns. What stands above it is a title. */
export function findHeader(rows: GridRow[], wanted: string[]): Header {
  const headers = rows.slice(0, headerSearchRows).map((row, index) => {
    const names = textsOf(row).filter(Boolean).map(plainName);
    return {
      index,
      matched: wanted.filter((name) => names.includes(plainName(name))).length,
      width: names.length,
    };
  });
  const [best] = headers.toSorted(
    (a, b) => b.matched - a.matched || Math.min(b.width, 2) - Math.min(a.width, 2),
  );
  return best ?? { index: 0, matched: 0, width: 0 };
}

export function findColumn(header: string[], name: string): number | undefined {
  const where = (fits: (title: string) => boolean) =>
    [...header.keys()].filter((at) => fits(header[at] ?? ''));
  const exact = where((title) => title === name);
  const found = exact.length > 0 ? exact : where((title) => plainName(title) === plainName(name));
  if (found.length > 1) {
    const numbers = found.map((at) => at + 1).join(' and ');
    throw new UsageError(`Columns ${numbers} could each be "${name}". Rename all but one of them.`);
  }
  return found[0];
}
