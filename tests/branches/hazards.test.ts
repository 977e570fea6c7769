import { spawn } from 'node:child_process';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { until } from '../support/desktop.ts';
import { filesUnder, flags, startClassroom } from '../support/teaching.ts';
import { reviewPack } from './counter.ts';

// The pack has no verifier, so the screen is all that stands between a fault and a false success.
const toolkit = process.env.COUNTER_TOOLKIT ?? 'gtk';
let room, form;

beforeAll(async () => {
  room = await startClassroom();
  const { desktop, xdotool } = room;
  await desktop.run('xrandr', '--setmonitor', 'left', '640/170x800/210+0+0', 'screen');
  await desktop.run('xrandr', '--setmonitor', 'right', '640/170x800/210+640+0', 'none');
  form = room.orderForm(toolkit, ['counter/clinic.py', toolkit], '^Clinic$');
  await form.open();
  await xdotool('getactivewindow', 'windowmove', '--sync', 750, 200);
  await until(async () => (await form.placeOf('Patient'))[0] > 750);
  const declared = flags('--param', { patient: 'Adam Smith', day: '24032031' });
  await room.teach('visit', [...declared, '--read', 'receipt'], async () => {
    await form.click('Patient');
    await xdotool('type', 'Ad');
    await form.placeOf('suggestions');
    for (const key of ['Down', 'Down', 'Return']) await xdotool('key', key);
    await form.click('Day');
    await xdotool('type', '24032031');
    await form.click('Save');
    await form.click('Yes');
    await form.logged(/answer Yes/);
    await xdotool('mousemove', ...(await form.placeOf('receipt')));
    await xdotool('key', 'Pause');
  });
}, 120_000);
afterAll(() => room.stop());

async function run(patient: string, day = '01022033') {
  const before = form.rows('id').length;
  form.takeLog();
  const result = await room.run('visit', { patient, day });
  return { ...result, written: form.rows('patient, day').slice(before), log: form.takeLog() };
}

test('what was taught on the second monitor picks a suggestion by name, and clicks once for a late dialog', async () => {
  await form.open('slow');
  expect(await run('Phil Ross')).toMatchObject({
    code: 0,
    written: [['Phil Ross', '01022033']],
    log: ['save', 'answer Yes'],
  });
}, 90_000);

test('halts before Save when a field rearranges the keys, and leaves the clipboard alone', async () => {
  await form.open('shuffles');
  spawn('xclip', ['-selection', 'clipboard'], {
    env: room.desktop.env,
    stdio: ['pipe', 'ignore', 'ignore'],
  }).stdin.end('keep');
  const clipboard = () => room.desktop.run('xclip', '-o', '-selection', 'clipboard');
  await until(clipboard);
  expect(await run('Joan Webb', '07082026')).toMatchObject({
    outcome: 'failed_execution',
    written: [],
    log: [],
  });
  expect(await clipboard()).toBe('keep');
}, 90_000);

test('each row gets its own receipt, and one that saved "0 of 0" gets none', async () => {
  await form.open();
  await reviewPack(
    room,
    'visit',
    (pack) => (pack.transitions.findLast(({ commits }) => commits).timeoutMs = 4000),
  );
  const rows = ['Joan Webb', 'Nell Stone', 'Ada Byron'].map((patient) => `${patient},03042035`);
  writeFileSync(join(room.reprise.folder, 'rows.csv'), ['patient,day', ...rows].join('\n'));
  const last = 700 + form.rows('id').length;
  await room.reprise.run(['batch', 'visit', 'rows.csv', '--out', 'results.csv']);
  const results = readFileSync(join(room.reprise.folder, 'results.csv'), 'utf8').trim().split(/\r?\n/);
  expect(results.slice(1)).toEqual([
    expect.stringMatching(new RegExp(`^Joan Webb,.*completed_unverified.*,${last + 1}\\b`)),
    expect.stringMatching(/^Nell Stone,.*reconciliation_required(?!.*,7\d\d\b)/),
    expect.stringMatching(new RegExp(`^Ada Byron,.*completed_unverified.*,${last + 2}\\b`)),
  ]);
}, 120_000);

test('a recording whose pictures are gone is refused in plain words', async () => {
  for (const path of filesUnder(join(room.reprise.home, 'store')))
    if (readFileSync(path).toString('latin1', 1, 4) === 'PNG') rmSync(path);
  const { code, stderr } = await room.reprise.run(['compile', 'visit']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/is missing.*record the pack again/)]);
}, 60_000);
