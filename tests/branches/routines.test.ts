import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { filesUnder } from '../support/teaching.ts';
import { startCounter } from './counter.ts';

const env = { REPRISE_SECRET_PASSWORD: 'open-sesame' };

// The pack has no verifier of the data. Each test adds to the pack that the one before left.
let room, form, use, fill, review, extend, run;

beforeAll(async () => {
  ({ room, form, use, fill, review, extend, run } = await startCounter('tk', { watched: false }));
}, 120_000);
afterAll(() => room.stop());

test('a look-up verifies a saved record, and not one that was lost under a message of success', async () => {
  const pack = await extend(['--as', 'look-up'], {}, async () => {
    await fill('Search', 'Alpha');
    await use('Find');
  });
  expect(JSON.stringify(pack.transitions.at(-1).effects)).toContain('is for ${quantity} pieces');
  await review((edited) => (edited.transitions.at(-1).timeoutMs = 2000));
  expect(await run({ reference: 'Bravo', quantity: 31 })).toMatchObject({ outcome: 'verified', code: 0 });
  form.drift('lost-write');
  expect(await run({ reference: 'Charlie', quantity: 31 })).toMatchObject({
    outcome: 'reconciliation_required',
    reason: expect.stringContaining('The look-up did not show the record'),
    log: ['save Charlie'],
  });
}, 90_000);

test('a look-up settles a Save that was never answered, and is not fooled by the values in the form', async () => {
  await review((pack) => (pack.transitions.find(({ commits }) => commits).timeoutMs = 2000));
  form.drift('no-answer');
  expect(await run({ reference: 'Quiet', quantity: 32 })).toMatchObject({
    outcome: 'verified',
    log: ['save Quiet'],
  });
  form.drift('no-answer', 'lost-write');
  expect(await run({ reference: 'Unsaved', quantity: 33 })).toMatchObject({
    outcome: 'reconciliation_required',
    log: ['save Unsaved'],
  });
  await review((pack) => {
    delete pack.routines.lookUp;
    delete pack.transitions.find(({ commits }) => commits).timeoutMs;
  });
}, 90_000);

test('abandons what one row left in the form before the next', async () => {
  await form.open();
  await fill('Reference', 'Unwanted');
  await extend(['--as', 'abandon'], {}, async () => {
    await form.click('Clear');
    await use('Discard');
  });
  const rows = join(room.reprise.folder, 'rows.csv');
  writeFileSync(rows, 'reference,quantity\nTried,7\nDelta,6\n');
  form.takeLog();
  await room.reprise.ok(['batch', 'order', rows, '--rehearse']);
  expect(form.takeLog()).toEqual(['answer Discard']);
}, 90_000);

test('logs in after launching the application, and keeps the password out of the home', async () => {
  await form.open('locked');
  const pack = await extend([], {}, async () => {
    await use('Password');
    await room.xdotool('type', 'open-sesame');
    await use('Enter');
    await room.desktop.waitForWindow('^Counter$');
  });
  expect(pack.routines.logIn).toHaveLength(1);
  await form.close();
  expect(await run({ reference: 'Echo', quantity: 2 }, { env })).toMatchObject({
    code: 0,
    log: ['log in open-sesame', 'save Echo'],
  });
  expect(filesUnder(room.reprise.home).filter((path) => readFileSync(path).includes('open-sesame'))).toEqual(
    [],
  );
}, 90_000);

test('logs in again when the session expires, and enters again what that cleared', async () => {
  form.drift('expires');
  expect(await run({ reference: 'Foxtrot', quantity: 3 }, { env })).toMatchObject({
    code: 0,
    written: [['Foxtrot', 3, '']],
    log: ['log in open-sesame', 'save Foxtrot'],
  });
}, 90_000);

test('does not take a session that expired at Save for a save', async () => {
  form.drift('expires-on-save');
  expect(await run({ reference: 'Lost', quantity: 3 }, { env })).toMatchObject({
    outcome: 'reconciliation_required',
    log: ['log in open-sesame'],
  });
}, 90_000);

test('starts again when the application dies before the commit', async () => {
  form.drift('crash');
  expect(await run({ reference: 'Golf', quantity: 4 }, { env })).toMatchObject({
    code: 0,
    written: [['Golf', 4, '']],
  });
}, 90_000);

test('starts again when the application dies in the middle of logging in', async () => {
  form.drift('expires', 'crash-log-in');
  expect(await run({ reference: 'India', quantity: 8 }, { env })).toMatchObject({
    code: 0,
    log: ['log in open-sesame', 'save India'],
  });
}, 90_000);

test('goes on from the middle of logging in when the agent dies there', async () => {
  form.drift('expires2', 'hold-log-in');
  const running = run({ reference: 'Juliet', quantity: 9 }, { env });
  await form.logged(/held/);
  process.kill((await room.reprise.ok(['status'])).desktops[0].agentPid, 'SIGKILL');
  form.drift();
  const { code, log } = await running;
  expect([code, log.filter((line) => line !== 'held')]).toEqual([0, ['log in open-sesame', 'save Juliet']]);
}, 90_000);

test('tries a wrong password once', async () => {
  form.drift('expires3');
  await review((pack) => (pack.transitions.at(-1).timeoutMs = 1500));
  expect(
    await run({ reference: 'Hotel', quantity: 5 }, { env: { REPRISE_SECRET_PASSWORD: 'wrong-word' } }),
  ).toMatchObject({
    outcome: 'failed_execution',
    log: ['log in wrong-word'],
  });
}, 90_000);
