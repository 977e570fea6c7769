import { messageOf } from '../../artifacts-schema/errors.ts';
import { generalDrifts, quietOffice } from '../drift/appearance.ts';
import type { Application } from '../drift/application.ts';
import { browser } from '../drift/browser.ts';
import { Course, type Mode, modes, type Score } from '../drift/course.ts';
import { calc, featherPad, mousepad, writer } from '../drift/editors.ts';
import { fileManager } from '../drift/file-manager.ts';
import { orderDesk } from '../drift/order-desk.ts';
import { Rig } from '../drift/rig.ts';
import { atMost, chosenBy, type Figure, median, rate } from './figure.ts';

const applications: Record<string, Application> = {
  orders: orderDesk(),
  mousepad,
  pcmanfm: fileManager,
  calc,
  writer,
  chromium: browser,
  featherpad: featherPad,
};

const goals = {
  accessibility: { unchanged: 99.5, harmless: 98, overheadMs: 50 },
  pixels: { unchanged: 98, harmless: 90, overheadMs: 120 },
};

type Kind = 'unchanged' | 'harmless' | 'hostile';
type Result = { name: string; mode: Mode; kind: Kind; score: Score | 'unscored'; overheadMs: number };

const {
  DRIFT_SEED: firstSeed = '1000',
  DRIFT_TRIALS: trials = '1',
  DRIFT_UNCHANGED: unchanged = '2',
} = process.env;

function driftsOf({ harmless, hostile, lacks = [] }: Application): [string, Kind][] {
  const all: [string, Kind][] = [
    ...Array.from({ length: Number(unchanged) }, (): [string, Kind] => ['none', 'unchanged']),
    ...[...generalDrifts, ...harmless].map((drift): [string, Kind] => [drift, 'harmless']),
    ...hostile.map((drift): [string, Kind] => [drift, 'hostile']),
  ];
  const only = process.env.DRIFT_KINDS?.split(',');
  return all.filter(([drift]) => !lacks.includes(drift) && (only?.includes(drift) ?? true));
}

/** A fault of the rig, such as an application that did not open, says nothing about a run and is counted apart. */
const unscored = (error: unknown) =>
  ({ score: 'unscored', reason: messageOf(error), overheadMs: NaN }) as const;

/** A task that cannot be taught halts in every trial. */
async function runCourse(rig: Rig, name: string, application: Application, mode: Mode): Promise<Result[]> {
  const course = new Course(rig, name, application, mode);
  const untaught = await course.teach().then(
    () => undefined,
    (error: unknown) =>
      ({
        score: 'halted',
        reason: `not taught: ${messageOf(error)}`,
        overheadMs: NaN,
      }) as const,
  );
  const results: Result[] = [];
  for (let seed = Number(firstSeed); seed < Number(firstSeed) + Number(trials); seed++) {
    for (const [index, [drift, kind]] of driftsOf(application).entries()) {
      const trialSeed = `${seed} ${name} ${drift} ${kind === 'unchanged' ? index : ''}`;
      const { score, reason, overheadMs } =
        untaught ?? (await course.attempt(drift, trialSeed).catch(unscored));
      const detail = score === 'right' ? `${Math.round(overheadMs)} ms a step` : reason;
      console.error(`${name}, ${mode}, ${drift}, seed ${seed}: ${score}, ${detail}`);
      results.push({ name, mode, kind, score, overheadMs });
    }
  }
  return results;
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
  const overheads = of('unchanged').flatMap(({ score, overheadMs }) => (score === 'right' ? overheadMs : []));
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
  const [names, chosenModes] = [
    chosenBy('DRIFT_APPLICATIONS', Object.keys(applications)),
    chosenBy('DRIFT_MODES', modes),
  ];
  const rig = await Rig.open('1920x1200');
  const results: Result[] = [];
  try {
    quietOffice(rig.config);
    for (const [name, application] of Object.entries(applications).filter(([known]) =>
      names.includes(known),
    )) {
      for (const mode of chosenModes) results.push(...(await runCourse(rig, name, application, mode)));
    }
  } finally {
    await rig.close();
  }
  const scored = results.filter(({ score }) => score !== 'unscored');
  return [
    ...chosenModes.flatMap((mode) =>
      figuresFor(
        mode,
        scored.filter((result) => result.mode === mode),
      ),
    ),
    atMost('not scored', results.length - scored.length, 0, 'trials'),
  ];
}
