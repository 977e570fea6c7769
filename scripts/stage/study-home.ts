import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { StudyReport } from '../../artifacts-schema/study/report.ts';
import { Stage } from './stage.ts';

export type StudyHome = {
  stage: Stage;
  folder: string;
  /** Records a task's scripted demonstration, and confirms what it compiles to. */
  teach: (name: string, task: string) => Promise<void>;
  /** Plans a spec, and gives what runs it. */
  plan: (spec: object) => Promise<() => Promise<StudyReport>>;
};

export async function withStudyHome<T>(trial: (home: StudyHome) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-bench-'));
  const stage = new Stage('bench', { ...process.env, REPRISE_HOME: join(folder, 'home') });
  async function teach(name: string, task: string) {
    await stage.json('record', name, '--task', task, '--scripted', '--target', stage.target);
    await stage.close();
    for (const command of ['compile', 'confirm']) await stage.json(command, name);
  }
  async function plan(spec: object) {
    const file = join(folder, 'study.json');
    writeFileSync(file, JSON.stringify({ study_id: 'bench', ...spec }));
    await stage.json('study', 'plan', file, '--strict', '--out', join(folder, 'results'));
    return () => stage.json<StudyReport>('study', 'run', 'bench');
  }
  try {
    return await trial({ stage, folder, teach, plan });
  } finally {
    await stage.reprise(['down']);
    rmSync(folder, { recursive: true, force: true });
  }
}
