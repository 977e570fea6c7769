import { sum } from '../../../artifacts-schema/optimize/sums.ts';
import { hashOf } from '../../store/blobs.ts';
import { domainOf } from './suites.ts';

const names = ['search', 'validation', 'test', 'unused'] as const;
export type Splits<T> = Record<(typeof names)[number], T>;

/** Largest remainders, with ties by name. No domain gives more than it has `left`. */
function quotasOf(size: number, counts: Map<string, number>, left: Map<string, number>): Map<string, number> {
  const total = sum([...counts.values()]);
  const quotas = new Map(
    [...counts].map(([domain, count]) => [
      domain,
      Math.min(left.get(domain) ?? 0, Math.floor((size * count) / total)),
    ]),
  );
  const remainder = (domain: string) => (size * (counts.get(domain) ?? 0)) % total;
  const order = [...counts.keys()].toSorted().toSorted((a, b) => remainder(b) - remainder(a));
  for (let missing = size - sum([...quotas.values()]); missing > 0;)
    for (const domain of order) {
      const quota = quotas.get(domain) ?? 0;
      if (missing === 0 || quota === left.get(domain)) continue;
      quotas.set(domain, quota + 1);
      missing--;
    }
  for (const [domain, quota] of quotas) left.set(domain, (left.get(domain) ?? 0) - quota);
  return quotas;
}

/** A number from 0 to 1 that depends on nothing else, so the order of a suite's file does not matter. */
const lot = (...words: string[]) =>
  parseInt(hashOf(Buffer.from(JSON.stringify(words))).slice(0, 12), 16) / 2 ** 48;

/**
 * Deals whole families, the largest first, each to a split with room for it in its domain. One that fits nowhere goes to
 * the split that is furthest from its size. So sizes are exact wherever families allow.
 */
export function apportion(families: string[][], sizes: Splits<number>, seed: string): Splits<string[]> {
  const counts = new Map(
    [...Map.groupBy(families.flat(), domainOf)].map(([domain, own]) => [domain, own.length]),
  );
  const left = new Map(counts);
  const splits = names.map((name) => ({
    name,
    room: quotasOf(sizes[name], counts, left),
    tasks: [] as string[],
  }));
  const shortfall = ({ name, tasks }: (typeof splits)[number]) =>
    sizes[name] ? 1 - tasks.length / sizes[name] : -Infinity;
  const dealt = families
    .map((family) => ({ family, first: family.toSorted()[0] ?? '' }))
    .map((each) => ({ ...each, place: lot(seed, each.first) }))
    .toSorted((a, b) => b.family.length - a.family.length || a.place - b.place);
  for (const { family, first } of dealt) {
    const roomIn = ({ room }: (typeof splits)[number]) => room.get(domainOf(first)) ?? 0;
    const fitting = splits.filter((split) => roomIn(split) >= family.length && shortfall(split) > 0);
    let ticket = lot(seed, first, 'split') * sum(fitting.map(roomIn));
    const chosen =
      fitting.find((split) => (ticket -= roomIn(split)) < 0) ??
      splits.reduce((best, split) => (shortfall(split) > shortfall(best) ? split : best));
    chosen.tasks.push(...family);
    for (const domain of family.map(domainOf)) chosen.room.set(domain, (chosen.room.get(domain) ?? 0) - 1);
  }
  return Object.fromEntries(splits.map(({ name, tasks }) => [name, tasks])) as Splits<string[]>;
}
