import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { parse, stringify } from 'yaml';
import { until } from '../support/desktop.ts';
import { flags, startClassroom } from '../support/teaching.ts';

/** Changes a pack as a reviewer would. */
export async function reviewPack({ packOf, reprise }, name: string, change) {
  const file = join((await packOf(name)).folder, 'pack.yaml');
  const pack = parse(readFileSync(file, 'utf8'));
  change(pack);
  writeFileSync(file, stringify(pack));
  await reprise.ok(['import', dirname(file)]);
  await reprise.ok(['confirm', name]);
}

/** Starts a run, pauses it by a key once `ready` has resolved, lets `person` act, and resumes it. */
export async function runAroundPerson({ reprise, xdotool }, name: string, values: object, ready, person) {
  const run = reprise.start(['--json', 'run', name, ...flags('--set', values)]);
  await ready();
  await xdotool('key', 'shift');
  await person(() => until(() => /Paused/.test(run.output.stderr), 'the pause'));
  await reprise.ok(['resume']);
  return run.ended.then(({ stdout }) => JSON.parse(stdout));
}

/** A classroom with the sales counter open, and its plain task taught as "order". COUNTER_TOOLKIT picks the other toolkit. */
export async function startCounter(usual: 'gtk' | 'tk', { watched = true } = {}) {
  const toolkit = process.env.COUNTER_TOOLKIT ?? usual;
  const room = await startClassroom();
  const form = room.orderForm(toolkit, ['counter/counter.py', toolkit], '^(Counter|Log in)$');

  /** Looks at a control for a moment once it shows, as a person would, and clicks it. */
  async function use(name: string) {
    await form.placeOf(name);
    await pause(400);
    await form.click(name);
  }

  async function fill(name: string, text: string | number) {
    await form.click(name);
    await room.xdotool('type', text);
    await pause(250);
  }

  async function enter({ reference, quantity }) {
    await fill('Reference', reference);
    await fill('Quantity', quantity);
    await form.click('Save');
  }

  const review = (change) => reviewPack(room, 'order', change);

  const extend = (args: string[], values: object, demonstrate, options?) =>
    room.teach('order', ['--extend', ...args, ...flags('--param', values)], demonstrate, options);

  /** With the rows that it wrote, and what the counter logged. */
  async function run(values: object, options?) {
    const before = form.rows('id').length;
    form.takeLog();
    const result = await room.run('order', values, options);
    return {
      ...result,
      written: form.rows('reference, quantity, approver').slice(before),
      log: form.takeLog(),
    };
  }

  await form.open();
  const first = { reference: 'Alpha', quantity: 12 };
  await room.teach(
    'order',
    [...flags('--param', first), ...(watched ? ['--watch', form.database] : [])],
    () => enter(first),
  );
  return { room, form, use, fill, enter, review, extend, run };
}
