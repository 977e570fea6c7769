/** What a command has to say: `json` with `--json`, and otherwise `text`. */
export type Report = { json: object; text: string; exitCode?: number };

export const output = { json: false };

// Titles and labels come from other programs, and could otherwise move the cursor or reorder a line.
const unprintable = /(?!\n)[\p{Cc}\u2028\u2029\u202A-\u202E\u2066-\u2069]/gu;

const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

export const printable = (text: string): string => text.replace(unprintable, escape);

export const oneLine = (text: string): string => printable(text).replaceAll('\n', '\\n');

export function progress(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function print({ json, text, exitCode = 0 }: Report): void {
  const shown = output.json ? JSON.stringify(json) : text;
  if (shown) process.stdout.write(`${printable(shown)}\n`);
  process.exitCode = exitCode;
}

/** Makes a commander action of a function that returns what to print. */
export const reporting =
  <Arguments extends unknown[]>(action: (...args: Arguments) => Promise<Report>) =>
  async (...args: Arguments): Promise<void> =>
    print(await action(...args));

export function table(rows: string[][]): string {
  const cells = rows.map((row) => row.map(oneLine));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
