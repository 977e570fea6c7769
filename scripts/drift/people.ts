import type { Random } from './random.ts';

const given = 'Phil John Neil Maria Grace Omar Wendy Carl Ruth Dana Hugo Ana Peter Yusuf Karen Tom'.split(
  ' ',
);
const family = 'Ross Baker Chen Novak Young Meyer Patel Stone Quinn Duarte Webb Fraser'.split(' ');
const cities = 'Leeds York Bath Derby Perth Dover Truro Exeter'.split(' ');
const nearNames: Record<string, string> = {
  Phil: 'Philip',
  John: 'Joan',
  Neil: 'Nell',
  Maria: 'Mario',
  Ana: 'Anna',
};

export const harmlessRowDrifts = ['reordered', 'inserted', 'scrolled-away', 'look-alikes'];
export const hostileRowDrifts = ['row-missing', 'twins', 'hidden-twin'];

const lookAlikesOf = (name: string) => {
  const [first = '', last = ''] = name.split(' ');
  return [`${name} Jr`, `${nearNames[first] ?? `${first}e`} ${last}`, `${first} ${last}s`];
};

/** A list of names after a drift, and the one that the task is about. */
export function namesFor(drift: string, random: Random, count = 40): { names: string[]; wanted: string } {
  const everyone = given.flatMap((first, row) =>
    family.map((_, column) => [first, (row + column) % family.length] as const),
  );
  const all = everyone.map(([first, last]) => `${first} ${family[last]}`);
  const usual = Array.from({ length: count }, (_, index) => {
    const name = all[(index * 37) % all.length] ?? '';
    return index < all.length ? name : `${name} ${index}`;
  });
  const at =
    drift === 'demonstration'
      ? 5
      : drift === 'scrolled-away'
        ? count - 1 - random.below(count >> 1)
        : random.below(6);
  const wanted = usual[at] ?? '';
  const [near, far] = [usual.slice(0, 6), usual.slice(6)];
  const changed: Record<string, string[]> = {
    reordered: random.shuffled(usual),
    inserted: [...random.shuffled(all.filter((name) => !usual.includes(name))).slice(0, 3), ...usual],
    'look-alikes': [...random.shuffled([...near, ...lookAlikesOf(wanted)]), ...far],
    'row-missing': usual.flatMap((name) => (name === wanted ? lookAlikesOf(name) : name)),
    'hidden-twin': usual.toSpliced(count - random.below(count >> 1), 0, wanted),
    twins: [...random.shuffled([...near, wanted]), ...far],
  };
  return { names: changed[drift === 'lagging-twin' ? 'hidden-twin' : drift] ?? usual, wanted };
}

export const withCities = (names: string[]): string[][] =>
  names.map((name, index) => [name, cities[index % cities.length] ?? '']);

export const orderFor = (random: Random) => ({
  reference: `${random.pick(['INV', 'PO', 'REF'])}-${1000 + random.below(9000)}`,
  quantity: String(11 + random.below(880)),
});

export const sentenceFor = (random: Random): string =>
  `${random.pick(['Ring', 'Invoice', 'Visit'])} ${random.pick(family)} about pallet ${100 + random.below(900)}`;
