/** The indexes of what only one of two lists has. Equal items cancel out one for one, wherever they stand. */
export function difference<T>(before: T[], after: T[]): { lost: number[]; gained: number[] } {
  let [start, end] = [0, 0];
  const shorter = Math.min(before.length, after.length);
  while (start < shorter && before[start] === after[start]) start++;
  while (start + end < shorter && before.at(-1 - end) === after.at(-1 - end)) end++;
  const middle = (list: T[]) => Array.from({ length: list.length - start - end }, (_, at) => start + at);

  const unclaimed = Map.groupBy(middle(before).toReversed(), (at) => before[at]);
  const gained = middle(after).filter((at) => unclaimed.get(after[at])?.pop() === undefined);
  return { lost: [...unclaimed.values()].flat().toSorted((a, b) => a - b), gained };
}

export const pick = <T>(list: T[], indexes: number[]): T[] => indexes.map((at) => list[at] as T);

export type KeyedChange = { key: string; change: 'new' | 'changed' | 'deleted' };

/** Compares rows by key. One that only moved to another key, as when a table is rewritten, has not changed. */
export function keyedDifference<T>(before: Map<string, T>, after: Map<string, T>): KeyedChange[] {
  const keysUnlike = (own: Map<string, T>, other: Map<string, T>) =>
    [...own.keys()].filter((key) => own.get(key) !== other.get(key));
  const [went, came] = [keysUnlike(before, after), keysUnlike(after, before)];
  const { lost, gained } = difference(
    went.map((key) => before.get(key)),
    came.map((key) => after.get(key)),
  );
  const gone = new Set(pick(went, lost));
  return [
    ...pick(came, gained).map((key) => ({ key, change: gone.delete(key) ? 'changed' : 'new' }) as const),
    ...[...gone].map((key) => ({ key, change: 'deleted' }) as const),
  ];
}
