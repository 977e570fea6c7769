import type { Contest, Gate, Measure } from '../../../artifacts-schema/optimize/gate.ts';
import { sum } from '../../../artifacts-schema/optimize/sums.ts';

/** `flips` is the share of tasks whose three runs disagree. `few` and `thin` are true changes, in points. */
export type Case = { flips: number; few?: number; thin?: number };
type Draw = () => number;

const [splitSize, repeats, predictedTasks] = [80, 3, 3];
const tasks = Array.from({ length: 2 * splitSize }, (_, index) => String(index));

/** Mulberry32. A simulation draws millions of numbers, which is too many to hash for. */
function seeded(seed: number): Draw {
  return () => {
    seed = (seed + 0x6d2b79f5) | 0;
    let mixed = Math.imul(seed ^ (seed >>> 15), seed | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

const shuffled = <T>(items: T[], draw: Draw) =>
  items
    .map((item) => ({ item, key: draw() }))
    .toSorted((a, b) => a.key - b.key)
    .map(({ item }) => item);

/** A task always passes, always fails, or has a uniform chance. Three runs of the last kind disagree half the time. */
const chancesOf = ({ flips }: Case, draw: Draw) =>
  tasks.map(() => (draw() < 2 * flips ? draw() : Math.round(draw())));

/** Moves each unsteady task by the same share of the room that it has. */
function spreadThinly(chances: number[], points: number): number[] {
  const room = chances.map((chance) => (chance % 1 === 0 ? 0 : points > 0 ? 1 - chance : chance));
  const share = (points * tasks.length) / 100 / sum(room);
  return chances.map((chance, task) => chance + share * (room[task] ?? 0));
}

/** Mends, or breaks, one task after another until the points are used up. */
function concentrate(chances: number[], points: number, draw: Draw): number[] {
  const next = [...chances];
  let left = (points * tasks.length) / 100;
  for (const [task, chance] of shuffled([...chances.entries()], draw)) {
    const change = Math.max(-chance, Math.min(1 - chance, left));
    next[task] = chance + change;
    left -= change;
  }
  return next;
}

function trial(gate: Gate, effect: Case, draw: Draw): { promoted: boolean; rollouts: number } {
  const incumbent = chancesOf(effect, draw);
  const chances = {
    incumbent,
    candidate: concentrate(spreadThinly(incumbent, effect.thin ?? 0), effect.few ?? 0, draw),
  };
  const roll = (chance = 0): Measure => ({ score: Number(draw() < chance), silentWrong: false, steps: 1 });
  const baseline = new Map(
    tasks.map((task) => [task, Array.from({ length: repeats }, () => roll(incumbent[+task]))]),
  );
  const [search, validation] = [tasks.slice(0, splitSize), tasks.slice(splitSize)];
  const failing = search.filter((task) => baseline.get(task)?.some(({ score }) => score === 0));
  const gain = (task: string) => (chances.candidate[+task] ?? 0) - (incumbent[+task] ?? 0);
  // The Engineer names the tasks that gain most, or half the time those that gain least.
  const sign = draw() < 0.5 ? 1 : -1;
  const predicted = shuffled(failing, draw)
    .toSorted((a, b) => sign * (gain(b) - gain(a)))
    .slice(0, predictedTasks);
  const contest: Contest = { search, validation, baseline, predicted, repeats, costLimit: 1.5 };
  const race = gate.judge(contest);
  let [turn, rollouts] = [race.next(), 0];
  while (!turn.done) {
    const results = turn.value.map(({ side, tasks }) => tasks.map((task) => roll(chances[side][+task])));
    rollouts += sum(results.map(({ length }) => length));
    turn = race.next(results);
  }
  const promoted = turn.value.failed.length === 0;
  return { promoted, rollouts: rollouts + (promoted && !gate.keepsWinningRuns ? repeats * tasks.length : 0) };
}

/** `rollouts` is the mean for an attempt, and includes the new baseline that follows a promotion. */
export function simulate(gate: Gate, effect: Case, trials: number): { promoted: number; rollouts: number } {
  const draw = seeded(1);
  const results = Array.from({ length: trials }, () => trial(gate, effect, draw));
  return {
    promoted: results.filter(({ promoted }) => promoted).length,
    rollouts: sum(results.map(({ rollouts }) => rollouts)) / trials,
  };
}
