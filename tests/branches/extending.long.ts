import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { flags } from '../support/teaching.ts';
import { reviewPack, runAroundPerson, startCounter } from './counter.ts';

// Each test adds to the pack that the one before left.
let room, form, use, fill, enter, review, extend, run;

beforeAll(async () => {
  ({ room, form, use, fill, enter, review, extend, run } = await startCounter('gtk'));
  await review((pack) => (pack.transitions.at(-1).timeoutMs = 3000));
}, 120_000);
afterAll(() => room.stop());

test("a question met while redoing the task becomes an interruption, and the reviewer's edit stays", async () => {
  form.drift('rush');
  const order = { reference: 'Bravo', quantity: 30 };
  const pack = await extend([], order, async () => {
    await enter(order);
    await use('Yes');
  });
  expect(pack.routines.interruptions).toHaveLength(1);
  expect(pack.transitions.find(({ to }) => to === 'done').timeoutMs).toBe(3000);
  expect((await room.reprise.run(['show', 'order'])).stdout).toMatch(
    /\(interruption\)\n\s+When .*is due today/,
  );
  expect(await run({ reference: 'Charlie 7', quantity: 4 })).toMatchObject({
    outcome: 'verified',
    written: [['Charlie 7', 4, '']],
    log: ['answer Yes', 'save Charlie 7'],
  });
}, 90_000);

test('another question with the same title and buttons is not answered, nor is one left by an earlier run', async () => {
  form.drift('other-question');
  expect(await run({ reference: 'Delta', quantity: 5 })).toMatchObject({
    outcome: 'reconciliation_required',
    reason: expect.stringMatching(/never taught|Question/),
    log: [],
  });
  await form.open('rush');
  await enter({ reference: 'Theirs', quantity: 9 });
  await form.placeOf('Yes');
  await review((pack) => (pack.transitions[0].timeoutMs = 1000));
  expect(await run({ reference: 'Delta', quantity: 5 })).toMatchObject({ code: 1, steps: 0, log: [] });
  await review((pack) => delete pack.transitions[0].timeoutMs);
}, 90_000);

test('a notice taught by itself is dismissed in the middle of typing', async () => {
  await form.open('notice');
  await fill('Quantity', 1);
  const pack = await extend([], {}, () => use('Later'));
  expect(pack.transitions.at(-1).commits).toBe(false);
  await form.open('notice');
  expect(await run({ reference: 'Echo', quantity: 66 })).toMatchObject({
    outcome: 'verified',
    written: [['Echo', 66, '']],
    log: ['answer Later', 'save Echo'],
  });
}, 90_000);

test('a demand for more becomes a branch that goes back to Save, and only large orders take it', async () => {
  await form.open();
  const order = { reference: 'Foxtrot', quantity: 500 };
  await extend([], order, async () => {
    await enter(order);
    await use('Approver');
    await room.xdotool('type', 'Grace');
    await form.click('Save');
  });
  const [approver] = Object.keys((await room.packOf('order')).parameters).slice(-1);
  const large = await run({ reference: 'Golf', quantity: 700, [approver]: 'Linus' });
  expect(large).toMatchObject({ outcome: 'verified', written: [['Golf', 700, 'Linus']] });
}, 90_000);

test('a refusal becomes a failure, and its message does not spoil the next run', async () => {
  const order = { reference: 'Closed one', quantity: 8 };
  await extend(['--as', 'failure', '--instruction', 'The account is closed.'], order, () => enter(order));
  await form.open();
  expect(await run({ reference: 'Closed two', quantity: 2 })).toMatchObject({
    outcome: 'failed_execution',
    reason: expect.stringContaining('The account is closed. Nothing was written.'),
    written: [],
  });
  expect(await run({ reference: 'Hotel', quantity: 3 })).toMatchObject({
    outcome: 'verified',
    written: [['Hotel', 3, '']],
  });
}, 90_000);

/** The person takes over once the form is filled, just before Save. */
async function pausedBeforeSave(order, person) {
  await form.open('hold');
  const before = form.rows('id').length;
  form.takeLog();
  const result = await runAroundPerson(
    room,
    'order',
    order,
    () => form.logged(/held/),
    async (paused) => {
      form.drift();
      await paused();
      await person();
    },
  );
  return { ...result, written: form.rows('reference, quantity').slice(before) };
}

test('does not save again what a person saved during a pause', async () => {
  expect(await pausedBeforeSave({ reference: 'India', quantity: 6 }, () => form.click('Save'))).toMatchObject(
    {
      outcome: 'verified',
      written: [['India', 6]],
    },
  );
}, 90_000);

test('puts right a field that a person typed into during a pause', async () => {
  expect(
    await pausedBeforeSave({ reference: 'Juliet', quantity: 7 }, () => fill('Reference', ' and stray words')),
  ).toMatchObject({
    outcome: 'verified',
    written: [['Juliet', 7]],
  });
}, 90_000);

test("a question of the task's own is told from another with its title, until that is taught too", async () => {
  await form.open('rush');
  const order = { reference: 'Kilo', quantity: 14 };
  await room.teach('rush', flags('--param', order), async () => {
    await enter(order);
    await use('Yes');
  });
  await reviewPack(room, 'rush', (pack) => (pack.transitions.at(-1).timeoutMs = 2000));
  expect(await room.run('rush', { reference: 'Lima', quantity: 1 })).toMatchObject({ code: 0 });
  form.drift('other-question');
  form.takeLog();
  expect(await room.run('rush', { reference: 'Mike', quantity: 2 })).toMatchObject({
    reason: expect.stringContaining('is on hold'),
  });
  expect(form.takeLog()).toEqual([]);

  await room.teach('rush', ['--as', 'failure'], () => use('No'));
  expect(await room.run('rush', { reference: 'Mike', quantity: 2 })).toMatchObject({
    reason: expect.stringContaining('failure state'),
  });
  expect(form.takeLog()).toEqual(['answer No', 'answer No']);
}, 90_000);

test('a demonstration with nothing new in it is refused, and the pack stays as it was', async () => {
  await form.open();
  const { revision } = await room.reprise.ok(['show', 'order']);
  await room.record('order', ['--extend'], () => enter({ reference: 'Alpha', quantity: 12 }));
  const { code, stderr } = await room.reprise.run(['compile', 'order']);
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/only steps that the task has.*recording is kept/),
  ]);
  expect(await room.reprise.ok(['show', 'order'])).toMatchObject({ revision });
}, 90_000);
