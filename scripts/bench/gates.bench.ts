import { gates } from '../../workflows/gates/index.ts';
import { atMost, type Figure, rate } from './figure.ts';
import { type Case, simulate } from './optimize/simulation.ts';

const trials = Number(process.env.GATE_TRIALS ?? 1000);

const effects: Record<string, Omit<Case, 'flips'>> = {
  'No effect': {},
  '+2 points on a few tasks': { few: 2 },
  '+5 points on a few tasks': { few: 5 },
  '+2 points spread thinly': { thin: 2 },
  '+5 points spread thinly': { thin: 5 },
  '-2 points spread thinly': { thin: -2 },
};

function figuresOf(name: string, effect: Case): Figure[] {
  const label = `${name}, ${100 * effect.flips}% flips`;
  const [published, racing] = [
    simulate(gates.published, effect, trials),
    simulate(gates.racing, effect, trials),
  ];
  const theirs = rate(`${label}: published gate promotes`, published.promoted, trials);
  const ours = rate(
    `${label}: racing gate promotes`,
    racing.promoted,
    trials,
    effect.few === 2 ? theirs.value : undefined,
  );
  const cost = {
    name: `${label}: racing gate's rollouts`,
    value: racing.rollouts,
    unit: `of ${published.rollouts}`,
  };
  if (effect.few ?? effect.thin) return [theirs, ours, cost];
  return [
    theirs,
    atMost(ours.name, ours.value, 5, ours.unit),
    atMost(cost.name, cost.value, 0.6 * published.rollouts, cost.unit),
  ];
}

/** Seeded, so every run gives the same figures. */
export default async function measure(): Promise<Figure[]> {
  return Object.entries(effects).flatMap(([name, effect]) =>
    [0.12, 0.2].flatMap((flips) => figuresOf(name, { ...effect, flips })),
  );
}
