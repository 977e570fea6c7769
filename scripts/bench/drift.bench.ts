import { type Mode, modes, type Score } from '../drift/course.ts';
import {
  applications,
  type Kind,
  type Name,
  type Result,
  Results,
  runTrials,
  trialsOf,
} from '../drift/trials.ts';
import { atMost, chosenBy, type Figure, median, rate } from './figure.ts';

const goals = {
  accessibility: { unchanged: 99.5, harmless: 98, overheadMs: 50 },
  pixels: { unchanged: 98, harmless: 90, overheadMs: 120 },
};

const { DRIFT_SEED = '1000', DRIFT_SEEDS, DRIFT_UNCHANGED = '2', DRIFT_KINDS, DRIFT_RESULTS } = process.env;

/** Seed after seed, so that a run that is cut short has the same mix as a whole one. */
export function chosenTrials() {
  const names: Name[] =
    DRIFT_SEEDS === undefined && process.env.DRIFT_APPLICATIONS === undefined
      ? ['orders', 'featherpad']
      : chosenBy('DRIFT_APPLICATIONS', Object.keys(applications) as Name[]);
  return Array.from({ length: Number(DRIFT_SEEDS ?? 1) }, (_, index) => Number(DRIFT_SEED) + index)
    .flatMap((seed) => names.flatMap((name) => trialsOf(name, seed, Number(DRIFT_UNCHANGED))))
    .filter(({ drift }) => DRIFT_KINDS?.split(',').includes(drift) ?? true);
}

const share = (name: string, results: Result[], score: Score, least?: number) =>
  results.length === 0
    ? []
    : [
        rate(
          `${name}, ${score}`,
          results.filter((result) => result.score === score).length,
          results.length,
          least,
        ),
      ];

function figuresFor(mode: Mode, results: Result[]): Figure[] {
  const of = (kind: Kind) => results.filter((result) => result.kind === kind);
  const overheads = of('unchanged').flatMap(({ score, overheadMs = [] }) =>
    score === 'right' ? overheadMs : [],
  );
  const wrong = share(`${mode}, all trials`, results, 'wrong');
  return [
    ...(['unchanged', 'harmless'] as const).flatMap((kind) => [
      ...share(`${mode}, ${kind}`, of(kind), 'right', goals[mode][kind]),
      ...share(`${mode}, ${kind}`, of(kind), 'halted'),
    ]),
    ...share(`${mode}, hostile`, of('hostile'), 'halted'),
    ...wrong.map((figure) => ({ ...figure, goal: 'none', met: figure.value === 0 })),
    atMost(`${mode}, overhead a step, median`, median(overheads), goals[mode].overheadMs, 'ms'),
    ...[...new Set(results.map(({ name }) => name))].flatMap((name) =>
      share(
        `${mode}, ${name}`,
        results.filter((result) => result.name === name && result.kind !== 'hostile'),
        'right',
      ),
    ),
  ];
}

export default async function measure(): Promise<Figure[]> {
  const [chosenModes, results] = [chosenBy('DRIFT_MODES', modes), new Results(DRIFT_RESULTS)];
  await Promise.all(chosenModes.map((mode) => runTrials(mode, chosenTrials(), results)));
  const scored = results.all.filter(({ score }) => score !== 'unscored');
  return [
    ...chosenModes.flatMap((mode) =>
      figuresFor(
        mode,
        scored.filter((result) => result.mode === mode),
      ),
    ),
    atMost('not scored', results.all.length - scored.length, 0, 'trials'),
    { name: 'load during the trials, median', value: median(results.all.map(({ load }) => load)), unit: '' },
  ];
}
