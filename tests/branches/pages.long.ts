import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startCounter } from './counter.ts';

let room, form, use, fill, enter, extend, run;

beforeAll(async () => {
  ({ room, form, use, fill, enter, extend, run } = await startCounter('tk'));
}, 120_000);
afterAll(() => room.stop());

test('a field that only some orders have becomes a branch that rejoins before Save', async () => {
  await extend([], { reference: 'Export one', quantity: 40 }, async () => {
    await fill('Reference', 'Export one');
    await fill('Quantity', 40);
    await use('Approver');
    await room.xdotool('type', 'Grace');
    await use('Save');
  });
  expect(await run({ reference: 'Export two', quantity: 5 })).toMatchObject({
    written: [['Export two', 5, 'Grace']],
  });
  expect(await run({ reference: 'Home', quantity: 6 })).toMatchObject({
    outcome: 'verified',
    written: [['Home', 6, '']],
  });
}, 90_000);

test('a way that ends in success by itself has its result checked', async () => {
  form.drift('rush');
  const pack = await extend(['--as', 'success'], {}, async () => {
    await enter({ reference: 'Alpha', quantity: 12 });
    await use('Yes');
  });
  expect(pack.transitions.at(-1)).toMatchObject({ to: 'done', commits: true });
  expect(await run({ reference: 'Rushed', quantity: 8 })).toMatchObject({
    outcome: 'verified',
    log: ['answer Yes', 'save Rushed'],
  });
}, 90_000);

test('a screen that differs from the outset becomes a fork at the start', async () => {
  await form.open('audited');
  const pack = await extend([], {}, async () => {
    await fill('Approver', 'Linus');
    await enter({ reference: 'Alpha', quantity: 12 });
  });
  expect(pack.atStart).toHaveLength(1);
  await form.open('audited');
  const { outcome, evidence } = await run({ reference: 'Audited', quantity: 9 });
  expect([outcome, evidence[0].step]).toEqual(['verified', `${pack.atStart[0].to}-step-1`]);
  expect(await run({ reference: 'Plain', quantity: 2 })).toMatchObject({
    outcome: 'verified',
    written: [['Plain', 2, '']],
  });
}, 90_000);

test('logs in on a page of the main window before it goes on', async () => {
  await form.open('times-out');
  await fill('Quantity', 1);
  const pack = await extend([], {}, async () => {
    await use('Passcode');
    await room.xdotool('type', 'open-sesame');
    await use('Unlock');
  });
  const secret = Object.keys(pack.parameters).find((name) => pack.parameters[name].type === 'secret');
  const env = { [`REPRISE_SECRET_${secret.toUpperCase()}`]: 'other-words' };
  await form.open('times-out');
  expect(await run({ reference: 'Bravo', quantity: 7 }, { env })).toMatchObject({
    outcome: 'verified',
    log: ['unlock other-words', 'save Bravo'],
  });
}, 90_000);
