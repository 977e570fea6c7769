import { join } from 'node:path';
import type { Measure } from '../../artifacts-schema/study/report.ts';
import { type StudyHome, withStudyHome } from '../stage/study-home.ts';
import { atMost, type Figure, rate } from './figure.ts';

// Overhead is the whole command's time, less the application's start and the run. So it holds the fresh sandbox, the
// task's set-up and evaluator, both screenshots, the workflows, and a share of starting and of the report.

const family = join(import.meta.dirname, '../../studies/families/save-note');
const goalMs = 2000;

async function trial({ teach, plan }: StudyHome): Promise<Figure[]> {
  await teach('save-note', join(family, 'save-note-D0.json'));
  const run = await plan({
    repetitions: Number(process.env.BENCH_REPETITIONS ?? 5),
    conditions: [{ id: 'model_free', runtime_mode: 'model_free' }],
    tasks: [{ id: 'save-note', task: family }],
  });
  const began = performance.now();
  const { counts, conditions } = await run();
  const wholeMs = (performance.now() - began) / counts.scheduled;
  const mean = (measure: Measure) => conditions[0]?.measures[measure]?.mean ?? Number.NaN;
  const phases = {
    reset: 'reset_ms',
    'application start': 'set_up_ms',
    run: 'run_ms',
    verify: 'verify_ms',
  } as const;
  return [
    atMost('overhead for an episode', wholeMs - mean('set_up_ms') - mean('run_ms'), goalMs, 'ms'),
    { name: 'whole episode', value: wholeMs, unit: 'ms' },
    ...Object.entries(phases).map(([name, measure]) => ({ name, value: mean(measure), unit: 'ms' })),
    rate('passed', counts.passed, counts.scheduled, 100),
  ];
}

export default (): Promise<Figure[]> => withStudyHome(trial);
