import { messageOf } from '../../../artifacts-schema/errors.ts';
import { parseJson, withLineFeeds } from '../../../targets/perception/documents/text.ts';
import { type Grid, type GridCell, type GridRow, maxRows } from './grid.ts';

const parse = (text: string) => parseJson(text, () => true);

const cellOf = (value: unknown): GridCell =>
  typeof value === 'object' && value !== null
    ? { text: JSON.stringify(value), flaw: 'nested' }
    : { text: withLineFeeds(String((value as string | boolean | null) ?? '')) };

function objectOn(line: string): unknown {
  try {
    return line.trim() === '' ? undefined : parse(line);
  } catch (error) {
    return new Error(`It is not JSON: ${messageOf(error)}.`);
  }
}

/** An object on each line, or one list of them. The keys are the header, and numbers stay as they are written. */
export function jsonGrid(text: string): Grid {
  const isList = text.trimStart().startsWith('[');
  const items = isList ? (parse(text) as unknown[]) : text.trimEnd().split('\n');
  if (items.length > maxRows) throw new Error(`it has more than the limit of ${maxRows} rows`);
  const columns = new Map<string, number>();
  const rows = items.flatMap((given, index): GridRow[] => {
    const item = isList ? given : objectOn(given as string);
    const row: GridRow = { number: index + 1, hidden: false, cells: [] };
    if (item === undefined) return [];
    if (item instanceof Error) return [{ ...row, fault: item.message }];
    if (typeof item !== 'object' || !item || Array.isArray(item))
      return [{ ...row, fault: 'It is not a JSON object.' }];
    for (const [key, value] of Object.entries(item)) {
      if (!columns.has(key)) columns.set(key, columns.size);
      row.cells[columns.get(key) ?? 0] = cellOf(value);
    }
    return [row];
  });
  const [unread] = rows;
  if (columns.size === 0 && unread?.fault)
    throw new Error(`it needs one object on each line (line ${unread.number}: ${unread.fault})`);
  return {
    rows: [{ number: 0, hidden: false, cells: [...columns.keys()].map((key) => ({ text: key })) }, ...rows],
  };
}
