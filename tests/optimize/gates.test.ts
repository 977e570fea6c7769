import { expect, test } from '@jest/globals';
import { simulate } from '../../scripts/bench/optimize/simulation.ts';
import { gates } from '../../workflows/gates/index.ts';

const trials = 200;
const pass = { score: 1, silentWrong: false, steps: 3 };
const halt = { ...pass, score: 0 };
const names = (split: string) => Array.from({ length: 10 }, (_, index) => `${split}${index}`);

/** Both harnesses are deterministic. The incumbent halts on the first five tasks of each split. */
function verdictOn(gate: keyof typeof gates, candidate: (task: string, old: typeof pass) => typeof pass) {
  const [search, validation] = [names('s'), names('v')];
  const incumbent = (task: string) => (Number(task[1]) < 5 ? halt : pass);
  const baseline = new Map(
    [...search, ...validation].map((task) => [task, [incumbent(task), incumbent(task)]]),
  );
  const race = gates[gate].judge({
    search,
    validation,
    baseline,
    predicted: ['s0'],
    repeats: 2,
    costLimit: 1.5,
  });
  for (let turn = race.next(); ;) {
    if (turn.done) return turn.value;
    const measure = (side: string, task: string) =>
      side === 'candidate' ? candidate(task, incumbent(task)) : incumbent(task);
    turn = race.next(turn.value.map(({ side, tasks }) => tasks.map((task) => measure(side, task))));
  }
}

const mending = (task: string, old: typeof pass) => (/^s[0-3]/.test(task) ? pass : old);

test.each([
  ['a gain', mending, []],
  ['no change', (_, old) => old, ['utility']],
  ['a gain that costs twice as much', (task, old) => ({ ...mending(task, old), steps: 6 }), ['cost']],
  [
    'a gain in Search at the cost of Validation',
    (task, old) => (/^v[5-6]/.test(task) ? halt : task < 't' ? pass : old),
    ['utility'],
  ],
  [
    'a gain that turns halts into false claims',
    (task, old) => (/^v[0-4]/.test(task) ? { ...halt, silentWrong: true } : mending(task, old)),
    ['silent_wrong'],
  ],
])('the racing gate judges %s', (_, candidate, failed) => {
  expect(verdictOn('racing', candidate).failed).toEqual(failed);
});

test('the published gate needs one split to rise and neither to fall, and tells of Search tasks only', () => {
  expect(verdictOn('published', mending)).toMatchObject({ failed: [], searchDelta: 0.4, validationDelta: 0 });
  expect(verdictOn('published', (_, old) => old).failed).toEqual(['utility']);
  const { failed, searchChanges } = verdictOn('published', (task, old) =>
    task === 'v9' ? halt : mending(task, old),
  );
  expect(failed).toEqual(['utility']);
  expect(searchChanges.map(({ task }) => task)).toEqual(['s0', 's1', 's2', 's3']);
});

test('noise passes the published gate and not the racing one, which needs fewer rollouts', () => {
  const [published, racing] = [gates.published, gates.racing].map((gate) =>
    simulate(gate, { flips: 0.2 }, trials),
  );
  expect(published.promoted / trials).toBeGreaterThan(0.2);
  expect(racing.promoted / trials).toBeLessThanOrEqual(0.05);
  expect(racing.rollouts).toBeLessThanOrEqual(0.6 * published.rollouts);
});
