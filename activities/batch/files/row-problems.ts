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

/** A label, and otherwise only numbers and gaps. */
function looksLikeTotal({ cells }: GridRow): boolean {
  const [label = '', ...rest] = cells.flatMap((cell) => cell?.text || []);
  return /^((grand |sub-?)?totals?|sum):?$/i.test(label) && rest.every((text) => !/\p{L}/u.test(text));
}

/** What stops a row from being typed as it stands. */
export function problemsOf(
  row: GridRow,
  layout: Layout,
  isLast: boolean,
  { hiddenRows }: RowsOptions,
): string[] {
  const whole = row.fault ?? shapeProblem(row, layout);
  if (whole) return [whole];
  const problems = layout.used.flatMap((column) => {
    const cell = row.cells[column];
    return cell?.flaw ? [`"${layout.header[column]}" ${flaws[cell.flaw](cell.text)}`] : [];
  });
  if (row.hidden && !hiddenRows)
    problems.push('It is hidden or filtered out. Give --hidden-rows enter or skip.');
  if (isLast && looksLikeTotal(row))
    problems.push('It looks like a total. Remove it, or move it up if it is a row to enter.');
  return problems;
}
