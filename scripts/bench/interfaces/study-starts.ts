import { execFile } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import type { PlannedStudy } from '../../../artifacts-schema/operations/studies.ts';
import type { StudyReport } from '../../../artifacts-schema/study/report.ts';
import { installation, pathWithTools } from '../../../workers/installation.ts';
import type { StudyHome } from '../../stage/study-home.ts';
import { type Figure, inTurns } from '../figure.ts';

// Temporal's own command can start a planned study, and no run: one that is started by hand may send no input.

const family = join(installation, 'studies/families/save-note');
const rounds = Number(process.env.BENCH_STUDIES ?? 3);

async function throughTemporal({ argv = [] }: PlannedStudy): Promise<void> {
  const [program = '', ...start] = argv;
  const temporal = (args: string[]) =>
    promisify(execFile)(program, args, { env: { ...process.env, PATH: pathWithTools() } });
  const naming = ['--address', '--namespace', '--workflow-id'].flatMap((option) => [
    option,
    start[start.indexOf(option) + 1] ?? '',
  ]);
  await temporal(start);
  await temporal(['workflow', 'result', ...naming]);
}

/** A study of one episode with no model, from the command to the end of its workflow. Its evaluator is the judge. */
export async function studyStarts({ stage, folder, teach }: StudyHome): Promise<Figure[]> {
  await teach('save-note', join(family, 'save-note-D0.json'));
  const spec = {
    conditions: [{ id: 'model_free', runtime_mode: 'model_free' }],
    tasks: [{ id: 'save-note', task: join(family, 'save-note-E1.json'), pack: 'save-note' }],
  };
  const planned: PlannedStudy[] = [];
  for (let number = 0; number < 2 * rounds; number++) {
    const file = join(folder, `study-${number}.json`);
    writeFileSync(file, JSON.stringify({ study_id: `bench-${number}`, ...spec }));
    planned.push(await stage.json('study', 'plan', file, '--out', join(folder, `results-${number}`)));
  }
  const waiting = planned.values();
  const next = () => waiting.next().value as PlannedStudy;
  const figures = await inTurns(rounds, {
    'a study of one episode through the command line': () => stage.json('study', 'run', next().id),
    'a study of one episode through temporal workflow start': () => throughTemporal(next()),
  });
  for (const { id } of planned) {
    const { counts } = await stage.json<StudyReport>('study', 'report', id);
    if (counts.passed !== 1) throw new Error(`The episode of ${id} did not pass.`);
  }
  return figures;
}
