import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { parse, stringify } from 'yaml';
import { flags, startClassroom } from '../support/teaching.ts';

/** A classroom with the sales counter open, and its plain task taught as "order". */
export async function startCounter(toolkit: 'gtk' | 'tk', { watched = true } = {}) {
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

  /** Changes the pack as a reviewer would. */
  async function review(change) {
    const { folder } = await room.packOf('order');
    const pack = parse(readFileSync(join(folder, 'pack.yaml'), 'utf8'));
    change(pack);
    writeFileSync(join(folder, 'pack.yaml'), stringify(pack));
    await room.reprise.ok(['import', folder]);
    await room.reprise.ok(['confirm', 'order']);
  }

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
