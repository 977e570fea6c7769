import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { EntryForm } from '../stage/entry-form.ts';
import { Stage } from '../stage/stage.ts';
import { type Figure, timed } from './figure.ts';
import { residentMegabytes } from './memory.ts';

// A five-minute demonstration on a 4K screen: two entries in a form of 50 fields, with a click before each.

const seconds = Number(process.env.BENCH_SECONDS ?? 300);
const fields = Array.from({ length: 50 }, (_, index) => `field${index + 1}`);
const entries = ['North', 'South'].map((region) => fields.map((_, line) => `${region} ${line * 37 + 100}`));

async function record(stage: Stage, form: EntryForm, home: string): Promise<Figure[]> {
  const { bounds } = await form.open(stage);
  const glanceMs = (seconds * 1000) / entries.flat().length / 2;
  let [endedMs, megabytes] = [0, 0];
  await stage.record(['long', '--watch', form.database], async () => {
    for (const [saved, values] of entries.entries()) {
      for (const [line, value] of values.entries()) {
        await Promise.all([form.clickField(stage, bounds, line), pause(glanceMs)]);
        await Promise.all([stage.xdotool('type', value), pause(glanceMs)]);
      }
      await form.clickSave(stage, bounds);
      while (form.count() === saved) await pause(100);
    }
    [endedMs, megabytes] = [performance.now(), residentMegabytes(home)];
  });
  return [
    { name: 'memory of the stack, agent and command while recording', value: megabytes, unit: 'MB' },
    { name: 'from F8 to a stored trace', value: performance.now() - endedMs, unit: 'ms' },
  ];
}

export default async function measure(): Promise<Figure[]> {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-bench-'));
  const home = join(folder, 'home');
  const stage = new Stage('bench', { ...process.env, REPRISE_HOME: home });
  const form = new EntryForm(join(folder, 'form'), fields);
  const command = (name: string, ...args: string[]) => timed(name, 1, () => stage.json(name, ...args));
  try {
    await stage.open('--size', '3840x2160');
    const figures = [
      ...(await record(stage, form, home)),
      await command('compile', 'long'),
      await command('show', 'long'),
      await command('confirm', 'long'),
      await command('export', 'long', join(folder, 'pack')),
      await command('import', join(folder, 'pack')),
    ];
    const run = await stage.json<{ steps: number; durationMs: number }>(
      'run',
      'long',
      '--target',
      stage.target,
    );
    if (JSON.stringify(form.entries()) !== JSON.stringify([...entries, ...entries]))
      throw new Error('The database does not hold what was demonstrated.');
    return [...figures, { name: `a run of its ${run.steps} steps`, value: run.durationMs, unit: 'ms' }];
  } finally {
    await stage.reprise(['down']);
    rmSync(folder, { recursive: true, force: true });
  }
}
