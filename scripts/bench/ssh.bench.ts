import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryReprise } from '../../tests/support/reprise.ts';
import { startSshd } from '../../tests/support/sshd.ts';
import { openMousepad, teachNote } from '../stage/mousepad.ts';
import { Stage } from '../stage/stage.ts';
import { type Figure, median } from './figure.ts';

const pairs = 9;
const file = 'tuesday.txt';

async function timeRun(stage: Stage, target: string, notes: string): Promise<number> {
  const close = await openMousepad(stage);
  const values = ['--set', 'note=Order more paper before Friday', '--set', `file=${file}`];
  const run = await stage.json<{ outcome: string; durationMs: number }>(
    'run',
    'note',
    ...values,
    '--target',
    target,
  );
  await close();
  if (run.outcome !== 'verified') throw new Error(`A run on ${target} was ${run.outcome}.`);
  // Every run then meets the same folder.
  rmSync(join(notes, file));
  return run.durationMs;
}

/** The two take turns on one desktop, so that a change in the machine's load falls on both. */
async function compare(stage: Stage, overSsh: string, notes: string): Promise<Figure[]> {
  const times: { near: number; far: number }[] = [];
  for (let pair = 0; pair <= pairs; pair++) {
    const near = await timeRun(stage, stage.target, notes);
    times.push({ near, far: await timeRun(stage, overSsh, notes) });
  }
  const warm = times.slice(1);
  const [near, far] = [median(warm.map((time) => time.near)), median(warm.map((time) => time.far))];
  return [
    { name: 'Mousepad run over loopback SSH, median', value: far, unit: 'ms' },
    {
      name: 'The same against a local run',
      value: far / near,
      unit: '×',
      goal: '≤ 1.2',
      met: far / near <= 1.2,
    },
  ];
}

export default async function sshFigures(): Promise<Figure[]> {
  const sshd = await startSshd();
  const reprise = temporaryReprise({ HOME: sshd.env.HOME });
  try {
    const [stage, notes] = [new Stage('bench', reprise.env), join(reprise.folder, 'notes')];
    mkdirSync(notes);
    await stage.open();
    await teachNote(stage, 'note', notes);
    return await compare(stage, `${sshd.url}?display=${stage.desktopEnv.DISPLAY}`, notes);
  } finally {
    await reprise.remove();
    sshd.stop();
  }
}
