import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { until } from '../support/until.ts';
import { flags, startClassroom } from '../support/teaching.ts';

let room, form, pack;
const order = { customer: 'Phil Ross', quantity: 25, reference: 'INV-7' };
const columns = 'customer, reference, quantity, express, shipping';

async function runOrder(values = order) {
  const before = form.rows().length;
  const result = await room.run('order', values);
  return { ...result, written: form.rows(columns).slice(before) };
}

beforeAll(async () => {
  room = await startClassroom();
  form = room.orderForm('gtk');
  await form.open();
  const declared = flags('--param', { customer: 'Ada Byron', quantity: 1 });
  pack = await room.teach('order', [...declared, '--watch', form.database], async () => {
    await form.click('Ada Byron city');
    await form.click('Token label');
    await form.click('Reference');
    await room.xdotool('type', 'INV-1001\t1');
    await form.click('Express');
    await form.click('Shipping');
    await room.xdotool('key', 'Down');
    await room.xdotool('key', 'Return');
    await form.click('Save');
    await form.logged(/save/);
  });
}, 120_000);
afterAll(() => room.stop());

test('binds declared values as whole words, proposes the rest, and leaves out the stray click', () => {
  expect(pack.parameters).toEqual({
    customer: { type: 'text', example: 'Ada Byron' },
    quantity: { type: 'text', example: '1' },
    reference: { type: 'text', default: 'INV-1001' },
  });
  expect(pack.notes.join()).toMatch(/Left out a click/);
  expect(pack.transitions.filter(({ commits }) => commits).map(({ summary }) => summary)).toEqual([
    'Click the push button "Save"',
  ]);
});

test('picks the exact row, and leaves a box that is already ticked', async () => {
  expect(await runOrder()).toMatchObject({
    outcome: 'verified',
    written: [['Phil Ross', 'INV-7', 25, 1, 'Rail']],
  });
});

test('follows a moved window, reordered rows and swapped fields', async () => {
  await form.open('moved', 'reordered', 'swapped');
  expect(await runOrder()).toMatchObject({
    outcome: 'verified',
    written: [['Phil Ross', 'INV-7', 25, 1, 'Rail']],
  });
});

test('takes the focus back from a window that covers the form, and waits for a slow save', async () => {
  await form.open('slow');
  const cover = await room.desktop.launch(['mousepad', '--disable-server'], 'Untitled');
  expect(await runOrder()).toMatchObject({
    outcome: 'verified',
    written: [['Phil Ross', 'INV-7', 25, 1, 'Rail']],
  });
  expect(await room.xdotool('getwindowname', cover.window)).toMatch(/^Untitled/);
  await cover.close();
});

test('halts before Save when a field does not take the whole value', async () => {
  const result = await runOrder({ ...order, quantity: 123_456 });
  expect(result).toMatchObject({ outcome: 'failed_execution', code: 1, written: [] });
  expect(result.reason).toMatch(/typed "123456".*holds "1234"/);
});

test('types a field again that a person changed during a pause', async () => {
  await form.open('locked');
  const running = room.reprise.start(['--json', 'run', 'order', ...flags('--set', order)]);
  await until(async () => (await form.placeOf('shipping')) === 'Rail');
  const before = form.rows();
  await until(async () => {
    await form.click('Reference');
    await room.xdotool('type', 'oops');
    return (await form.placeOf('reference')).includes('oops');
  });
  form.drift();
  await until(async () => (await room.reprise.run(['resume'])) && running.child.exitCode !== null);
  expect(await running.ended).toMatchObject({ code: 0 });
  expect(form.rows()).toEqual([...before, ['Phil Ross', 'INV-7', 25]]);
});

test('a success message over a lost write is not a success', async () => {
  await form.open('lost-write');
  expect(await runOrder()).toMatchObject({ outcome: 'reconciliation_required', code: 3, written: [] });
});

test('names a dialog that was never taught, and does nothing while it is open', async () => {
  await form.open('refuse');
  expect(await runOrder()).toMatchObject({
    code: 3,
    reason: expect.stringContaining('The credit limit is exceeded'),
  });
  form.drift();
  expect(await runOrder()).toMatchObject({ code: 1, steps: 0, written: [] });
});

test('halts at two rows with the same name', async () => {
  await form.open('twins');
  expect(await runOrder()).toMatchObject({
    code: 1,
    steps: 0,
    reason: expect.stringContaining('2 controls'),
    written: [],
  });
});

test('does not go on in a restarted application, although its window has the same id', async () => {
  await form.open();
  const before = form.rows();
  const long = { ...order, reference: 'x'.repeat(3000) };
  const running = room.reprise.start(['--json', 'run', 'order', ...flags('--set', long)]);
  await until(async () =>
    (await room.xdotool('getmouselocation')).startsWith(`x:${(await form.placeOf('Reference'))[0]} `),
  );
  await form.open();
  // If the application stayed away for long enough, the run has started again from its first step.
  const { code } = await running.ended;
  expect([code, form.rows().slice(before.length)]).toEqual(
    code === 0 ? [0, [[long.customer, long.reference, long.quantity]]] : [1, []],
  );
});
