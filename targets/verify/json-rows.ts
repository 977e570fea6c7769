import type { Row } from '../../artifacts-schema/watch.ts';
import { parseJson, withLineFeeds } from '../perception/documents/text.ts';

/** Ids too long for a number stay text. */
export const parseExactly = (text: string): unknown =>
  /\d{16}/.test(text) ? parseJson(text, (written) => /^-?\d{16,}$/.test(written)) : JSON.parse(text);

export const cellOf = (value: unknown): string | number =>
  typeof value === 'number' ? value : withLineFeeds(String((value as string | boolean | null) ?? ''));

const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;

/** Each object is a row of its plain fields, with the key that it stands under as `(key)`. So is each plain item of a list. */
export function jsonRows(value: unknown, key?: string): Row[] {
  if (!isNested(value)) return [{ [key ?? 'value']: cellOf(value) }];
  if (Array.isArray(value)) {
    const asRow = (item: unknown) => (Array.isArray(item) ? Object.fromEntries(item.entries()) : item);
    return value.flatMap((item: unknown) => jsonRows(asRow(item), key));
  }
  const entries = Object.entries(value);
  const plain = entries.filter(([, item]) => !isNested(item)).map(([name, item]) => [name, cellOf(item)]);
  const own = Object.fromEntries(key === undefined ? plain : [['(key)', key], ...plain]) as Row;
  const nested = entries.flatMap(([name, item]) => (isNested(item) ? jsonRows(item, name) : []));
  return plain.length > 0 ? [own, ...nested] : nested;
}

/** Reads one JSON document, or one on each line. Gives nothing for text that is neither. */
export function jsonRowsIn(text: string): Row[] | undefined {
  for (const documents of [[text], text.split('\n').filter((line) => line.trim())]) {
    try {
      return documents.flatMap((document) => jsonRows(parseExactly(document)));
    } catch {
      continue;
    }
  }
  return undefined;
}
