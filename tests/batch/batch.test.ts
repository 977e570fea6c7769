import { once } from 'node:events';
import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import Papa from 'papaparse';
import { takeAway } from '../../scripts/bench/chaos/faults.ts';
import { canMount, mountSmallDisk } from '../../scripts/bench/chaos/small-disk.ts';
import { keepHistory, payloadsIn } from '../runs/histories.ts';
import { startOffice } from '../runs/office.ts';
import { until } from '../support/until.ts';
import { startNotificationServer } from './notification-server.ts';

let office: Awaited<ReturnType<typeof startOffice>>;
const notices = [];
const webhook = createServer(
  (request, response) => void json(request).then((notice) => response.end(`${notices.push(notice)}`)),
);

beforeAll(async () => {
  await once(webhook.listen(0, '127.0.0.1'), 'listening');
  office = await startOffice();
}, 120_000);
afterAll(async () => {
  webhook.close();
  await office?.stop();
});

function commandFor(file: string, references: string[]) {
  const lines = references.map((reference) => (reference.includes(';') ? reference : `${reference};007`));
  writeFileSync(join(office.reprise.folder, `${file}.csv`), ['Reference;Amount', ...lines].join('\n'));
  return ['batch', 'entry', `${file}.csv`];
}

const batch = (file: string, references: string[], ...options: string[]) =>
  office.start([...commandFor(file, references), ...options]);

const resultsOf = (file: string) =>
  Papa.parse(readFileSync(join(office.reprise.folder, `${file}.results.csv`), 'utf8').trim(), {
    header: true,
  }).data;
const outcomesOf = (file: string) => resultsOf(file).map(({ outcome }) => outcome);
const referencesOf = (prefix: string) => office.entriesOf(prefix).map(([reference]) => reference);

test('lists every problem before the first click', async () => {
  const { code, error } = await batch(
    'bad',
    ['BAD-1', '"BAD\n2";1', 'BAD-3;', 'BAD-1'],
    '--key',
    'reference',
  ).ended();
  expect(code).toBe(2);
  expect(error.message).toMatch(
    /Row 3: .*line break.*\n.*Row 4: "amount" is empty.*\n.*Row 5: .*same "Reference" as row 2/,
  );
  expect(referencesOf('BAD')).toEqual([]);
});

test('enters each row once across a trial, a rerun, an overlapping export and gc', async () => {
  await office.startRun('A-single').ended();
  const monday = ['A-1', 'DEMO-1;125', 'A-single;7', 'A-1', 'A-2'];
  const trial = await batch('monday', monday, '--limit', '1').ended();
  expect(outcomesOf('monday')).toEqual(['verified', 'skipped', 'skipped', 'pending', 'pending']);
  expect(resultsOf('monday')[0]).toMatchObject({
    Reference: 'A-1',
    Amount: '007',
    run_id: trial.rows[0].runId,
  });
  const history = await office.temporal.workflow.getHandle(trial.batchId).fetchHistory();
  expect(payloadsIn(history)).not.toMatch(/A-1|monday/);

  expect(await office.reprise.ok(['gc', '--keep-days', '0'])).toMatchObject({
    runs: 2,
    blobs: expect.any(Number),
  });
  expect((await office.reprise.json(['receipt', trial.rows[0].runId])).code).toBe(2);
  expect(await batch('renamed', monday).ended()).toMatchObject({
    code: 0,
    counts: { verified: 2, skipped: 3 },
  });

  const asked = await batch('tuesday', ['A-2', 'A-3']).ended();
  expect(asked).toMatchObject({
    code: 2,
    error: { message: expect.stringMatching(/Row 2 was entered by batch-/) },
  });
  await batch('tuesday', ['A-2', 'A-3'], '--key', 'Reference').ended();
  expect(outcomesOf('tuesday')).toEqual(['skipped', 'verified']);
  await batch('again', ['A-3'], '--again').ended();
  expect(referencesOf('A-')).toEqual(['A-single', 'A-1', 'A-1', 'A-2', 'A-3', 'A-3']);
});

test('sets a failed row aside, pauses after several, and holds them until they are reconciled', async () => {
  const rows = ['REFUSE-1', 'REFUSE-2', 'B-1'];
  const address = `http://127.0.0.1:${webhook.address().port}/`;
  const { DBUS_SESSION_BUS_ADDRESS } = office.stage.desktopEnv;
  const { shown, close } = await startNotificationServer(DBUS_SESSION_BUS_ADDRESS);
  const options = ['--pause-after', '2', '--webhook', address, '--notify'];
  const running = office.start([...commandFor('refused', rows), ...options], {
    env: { DBUS_SESSION_BUS_ADDRESS },
  });
  await running.said(/Paused: 2 rows failed/);
  await until(
    () => notices.length > 0 && shown.length > 0 && outcomesOf('refused')[1] === 'reconciliation_required',
  );
  expect(referencesOf('B-')).toEqual([]);
  await office.reprise.ok(['resume']);
  const { code, batchId } = await running.ended();
  expect([code, referencesOf('B-'), notices.map(({ event }) => event)]).toEqual([
    3,
    ['B-1'],
    ['paused', 'finished'],
  ]);
  expect(shown).toEqual(notices.map(({ text }) => text));
  await close();
  keepHistory('paused-batch', await office.temporal.workflow.getHandle(batchId).fetchHistory());

  await office.reprise.ok(['gc', '--keep-days', '0']);
  expect(await batch('refused', rows).ended()).toMatchObject({ code: 3, toEnter: 0 });
  const [first, second] = (await office.reprise.ok(['reconcile', 'entry'])).uncertain;
  await office.reprise.ok(['receipt', first.runId, '--out', 'kept']);
  expect(await office.reprise.ok(['reconcile', '--done', first.runId, '--redo', second.runId])).toMatchObject(
    { uncertain: [] },
  );
  await batch('refused', rows, '--rehearse').ended();
  expect(outcomesOf('refused')).toEqual(['skipped', 'completed_unverified', 'skipped']);
  await office.closeForm();
});

test('writes each row once while one part after another fails between a save and its acknowledgement', async () => {
  const rows = Array.from({ length: 7 }, (_, index) => `C-${index}`);
  const acknowledge = office.form.holdAcknowledgements();
  let running = batch('chaos', rows, '--key', 'Reference');
  const batchId = await running.id();
  const victims = [
    () => running.child.pid,
    ({ workerPid }) => workerPid,
    ({ desktops }) => desktops[0].agentPid,
    ({ temporal }) => temporal.pid,
    () => office.form.pid,
  ];
  for (const [index, pidOf] of victims.entries()) {
    await office.written('C-', index + 1);
    process.kill(pidOf(await office.status()), 'SIGKILL');
    if (index === 0) running = batch('chaos', rows, '--key', 'Reference');
    office.form.holdAcknowledgements();
  }
  await office.written('C-', victims.length + 1);
  const storeIsBack = takeAway(join(office.reprise.home, 'store'));
  acknowledge();
  await storeIsBack;
  expect(await running.ended()).toMatchObject({ code: 0, batchId, counts: { verified: rows.length } });
  expect(referencesOf('C-')).toEqual(rows);
}, 120_000);

const describeWithTmpfs = canMount() ? describe : describe.skip;

describeWithTmpfs('where a tmpfs can be mounted', () => {
  test("waits while the desktop's disk is full", async () => {
    const journals = join(office.reprise.home, 'sandboxes/default/transient/desktop/journals');
    const disk = mountSmallDisk();
    try {
      rmSync(journals, { recursive: true, force: true });
      symlinkSync(disk.folder, journals);
      disk.fill();
      const running = batch('full', ['H-1']);
      await running.said(/A disk is full/);
      disk.makeRoom();
      expect(await running.ended()).toMatchObject({
        code: 0,
        rows: [{ runId: expect.stringMatching(/row2$/) }],
      });
      expect(referencesOf('H-')).toEqual(['H-1']);
    } finally {
      rmSync(journals);
      disk.unmount();
    }
  });
});

test('stops with true results, and the same command goes on from there', async () => {
  const rows = ['D-1', 'D-2'];
  const acknowledge = office.form.holdAcknowledgements();
  const running = batch('stopped', rows);
  await office.written('D-');
  running.child.kill('SIGINT');
  expect(await running.ended()).toMatchObject({ status: 'stopped' });
  acknowledge();
  expect(outcomesOf('stopped')).toEqual(['reconciliation_required', 'pending']);
  await batch('stopped', rows).ended();
  expect(referencesOf('D-')).toEqual(rows);
});

test('a second batch of the pack waits, and then knows what the first entered', async () => {
  const acknowledge = office.form.holdAcknowledgements();
  const first = batch('first', ['G-1', 'G-2'], '--key', 'Reference');
  await office.written('G-');
  const second = batch('second', ['G-2', 'G-3'], '--key', 'Reference');
  await second.said(/Waiting for batch-/);
  acknowledge();
  await Promise.all([first.ended(), second.ended()]);
  expect(outcomesOf('second')).toEqual(['skipped', 'verified']);
  expect(referencesOf('G-')).toEqual(['G-1', 'G-2', 'G-3']);
});

test('spreads rows over sandboxes that write to one database', async () => {
  const rows = ['F-1', 'F-2', 'F-3', 'F-4', 'F-5', 'F-6'];
  writeFileSync(join(office.reprise.folder, 'spread.csv'), `Reference,Amount\n${rows.join(',1\n')},1`);
  const spread = await office.reprise.ok(['batch', 'entry', 'spread.csv', '--sandboxes', '2']);
  expect(spread.counts.verified).toBe(rows.length);
  expect(referencesOf('F-').toSorted()).toEqual(rows);
});

test('a schedule reads the file afresh each time', async () => {
  expect(
    await batch('nightly', ['E-0'], '--key', 'Reference', '--schedule', 'at night').ended(),
  ).toMatchObject({ code: 2 });
  const { id, next } = await batch(
    'nightly',
    ['E-0'],
    '--key',
    'Reference',
    '--schedule',
    '0 2 29 2 *',
  ).ended();
  expect(Date.parse(next)).toBeGreaterThan(Date.now());
  writeFileSync(join(office.reprise.folder, 'nightly.csv'), 'Reference,Amount\nE-1,1\n');
  await office.temporal.schedule.getHandle(id).trigger();
  await until(() => outcomesOf('nightly')[0] === 'verified');
  expect(referencesOf('E-')).toEqual(['E-1']);
  expect(await office.reprise.ok(['schedules', '--remove', id])).toEqual({ schedules: [] });
});
