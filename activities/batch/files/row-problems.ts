import type { RowsOptions } from '../../../artifacts-schema/rows-options.ts';
import type { GridCell, GridRow } from './grid.ts';

/** `used` are the columns whose cells matter. */
export type Layout = { header: string[]; used: number[]; delimited?: boolean };

const flaws: Record<NonNullable<GridCell['flaw']>, (text: string) => string> = {
  error: (text) => `shows the error ${text}. Correct its formula.`,
  uncalculated: () =>
    'is a formula with no stored result. Open the file in a spreadsheet program and save it.',
  rounded: (text) =>
    `is ${text}, a long number whose last digits were lost. Format the column as text and enter it again.`,
  'regional date': (text) =>
    `is the date ${text} in a format that differs from one computer to the next. Say how to type it, such as --date-format dd/mm/yyyy.`,
  nested: () => 'holds a list or an object. Give it text or a number.',
};

function shapeProblem({ cells }: GridRow, { header, used, delimited }: Layout): string | undefined {
  if (!delimited) return undefined;
  const counts = `It has ${cells.length} ${cells.length === 1 ? 'cell' : 'cells'} and the header has ${header.length}.`;
  if (cells.slice(header.length).some((cell) => cell?.text)) {
    return `${counts} Put quotes around a value that holds the delimiter, or give --delimiter.`;
  }
  return used.some((column) => column >= cells.length)
    ? `${counts} Complete the row or remove it.`
    : undefined;
}

const filledIn = ({ cells }: GridRow) => cells.flatMap((cell) => cell?.text || []);

const totalLabel = /^((grand |sub-?)?totals?|sum):?$/i;
const unit = /^(\p{Sc}|%|[([][^\d]+[)\]]|[dmy]+([-/.])[dmy]+\2[dmy]+|[kcm]?[gml]|pcs|EUR|USD|GBP)$/iu;

/** What a row seems to be, if it is part of the sheet's layout and not something to enter. */
function furnitureIn(rows: GridRow[], index: number): string | undefined {
  const [above, row, below] = [rows[index - 1], rows[index] as GridRow, rows[index + 1]];
  const texts = filledIn(row);
  const isSparser = above !== undefined && texts.length < filledIn(above).length;
  const isTotal = totalLabel.test(texts[0] ?? '') && !/\p{L}/u.test(texts.slice(1).join(''));
  if (isTotal && (isSparser || !below)) return 'a total';
  if (!below && isSparser && texts.length === 1 && row.number > above.number + 1) return 'a footnote';
  const headsNumbers = row.cells.some((cell, at) => cell?.text && /\d/.test(below?.cells[at]?.text ?? ''));
  return !above && headsNumbers && texts.every((text) => unit.test(text)) ? "the columns' units" : undefined;
}

/** What stops one of the rows from being typed as it stands. */
export function problemsOf(
  rows: GridRow[],
  index: number,
  layout: Layout,
  { hiddenRows }: RowsOptions,
): string[] {
  const row = rows[index] as GridRow;
  const whole = row.fault ?? shapeProblem(row, layout);
  if (whole) return [whole];
  const problems = layout.used.flatMap((column) => {
    const cell = row.cells[column];
    return cell?.flaw ? [`"${layout.header[column]}" ${flaws[cell.flaw](cell.text)}`] : [];
  });
  if (row.hidden && !hiddenRows)
    problems.push('It is hidden or filtered out. Give --hidden-rows enter or skip.');
  const furniture = furnitureIn(rows, index);
  if (furniture)
    problems.push(`It looks like ${furniture}. Remove it, or enter it by itself with reprise run.`);
  return problems;
}
