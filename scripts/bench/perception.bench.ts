import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { releaseOcr } from '../../targets/perception/ocr-engine.ts';
import { startSandbox, stopSandbox } from '../../targets/sandbox/sandbox.ts';
import { trials } from '../../tests/perception/trials/all.ts';
import { openStage, toolkits } from '../../tests/perception/trials/stage.ts';
import { runTrial, type Result } from '../../tests/perception/trials/trial.ts';
import { median, type Figure } from './figure.ts';

/** Seeds below 10,000 were used in tuning. Whoever tunes on these should move on to others. */
const firstSeed = 10_000;
const seedsEach = 50;

type Scored = { kind: string; result: Result; ms: number };

/** Right, missed and wrong answers on real Tk and GTK windows, in six fonts, six sizes and two themes. */
export default async function perception(): Promise<Figure[]> {
  const folder = await mkdtemp(join(tmpdir(), 'reprise-bench-'));
  // The pointer rests in the middle, which at this size is clear of the stage.
  const sandbox = await startSandbox(folder, { width: 1920, height: 1280 });
  try {
    const outcomes: Scored[] = [];
    for (const [index, toolkit] of toolkits.entries()) {
      const seeds = Array.from({ length: seedsEach }, (_, nth) => firstSeed + index * seedsEach + nth);
      const stage = openStage(toolkit, { ...process.env, ...sandbox.env });
      for (const trial of Object.values(trials)) outcomes.push(...(await runTrial(trial, stage, seeds)));
      await stage.close();
    }
    return [...Map.groupBy(outcomes, ({ kind }) => kind)].flatMap(([kind, ofKind]) =>
      figuresOf(kind, ofKind),
    );
  } finally {
    await releaseOcr();
    await stopSandbox(folder);
    await rm(folder, { recursive: true, force: true });
  }
}

function figuresOf(kind: string, outcomes: Scored[]): Figure[] {
  const count = (wanted: Result) => outcomes.filter(({ result }) => result === wanted).length;
  const unit = `of ${outcomes.length}`;
  return [
    { name: `${kind}: right`, value: count('right'), unit },
    { name: `${kind}: missed`, value: count('missed'), unit },
    { name: `${kind}: wrong`, value: count('wrong'), unit, goal: '0', met: count('wrong') === 0 },
    { name: `${kind}: median time`, value: median(outcomes.map(({ ms }) => ms)), unit: 'ms' },
  ];
}
