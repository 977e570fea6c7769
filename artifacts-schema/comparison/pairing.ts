import type { Finding } from '../verdict.ts';

/**
 * Gives as many expectations as possible an observation of their own, so that a loose one never takes what only
 * a strict one fits. Returns the required expectations and the observations that are left over.
 */
export function pair<Expected, Seen>(
  expected: Expected[],
  seen: Seen[],
  fits: (expected: Expected, seen: Seen) => boolean,
  isOptional: (expected: Expected) => boolean | undefined = () => false,
): { missing: Expected[]; extra: Seen[] } {
  const choices = expected.map((item) => [...seen.keys()].filter((at) => fits(item, seen[at] as Seen)));
  const takenBy = new Map<number, number>();

  function place(index: number, tried: Set<number>): boolean {
    const own = choices[index] ?? [];
    const freed = (at: number) => !tried.has(at) && place(takenBy.get(at) ?? 0, tried.add(at));
    const found = own.find((at) => !takenBy.has(at)) ?? own.find(freed);
    if (found !== undefined) takenBy.set(found, index);
    return found !== undefined;
  }

  const missing = expected.filter((item, index) => !isOptional(item) && !place(index, new Set()));
  for (const [index, item] of expected.entries()) if (isOptional(item)) place(index, new Set());
  return { missing, extra: seen.filter((_, at) => !takenBy.has(at)) };
}

const maxFaults = 4;

export function refutation(place: string, faults: string[], untouched: boolean): Finding {
  const distinct = [...new Set(faults)];
  const more = distinct.length > maxFaults ? `; and ${distinct.length - maxFaults} more` : '';
  return {
    verdict: 'refuted',
    reason: `${place}: ${distinct.slice(0, maxFaults).join('; ')}${more}.`,
    untouched,
  };
}

export const counted = (count: number, thing: string): string => `${count} ${thing}${count === 1 ? '' : 's'}`;
