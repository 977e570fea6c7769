import { once } from 'node:events';
import { connect } from 'node:net';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { EntryForm } from '../../scripts/stage/entry-form.ts';
import { Stage } from '../../scripts/stage/stage.ts';
import { placeIn, plan } from '../planning/desk.ts';
import { startModelServer } from '../support/model-server.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { until } from '../support/until.ts';
import { pacedOn, visitConsole } from './visitor.ts';

// The journeys in which the console asks something. Each test goes on from the one before.
jest.setTimeout(180_000);

const reprise = temporaryReprise();
const stage = new Stage('default', reprise.env);
const form = new EntryForm(join(reprise.folder, 'form'), ['reference', 'pin']);
const pin = 'kestrel-4417';
let server, visitor, page, bounds;

beforeAll(async () => {
  process.env = reprise.env;
  server = await startModelServer();
  const opening = stage.open().then(() => form.open(stage));
  [visitor, { bounds }] = await Promise.all([visitConsole(reprise, server.env), opening, reprise.ok(['up'])]);
  ({ page } = visitor);
});
afterAll(() => Promise.all([visitor.leave(), server.stop()]).finally(reprise.remove));
afterEach(() => {
  if (visitor.faults.length > 0) throw new Error(visitor.faults.splice(0).join('\n'));
});

const act = pacedOn(stage);
const click = (x: number, y: number) => act('mousemove', bounds.x + x, bounds.y + y, 'click', 1);
const confirmed = async () => (await reprise.ok(['list'])).packs[0].confirmed;

async function declare(name: string, kind: string, value?: string) {
  await visitor.press('Add a parameter');
  await visitor.field('Parameter').last().fill(name);
  await page.getByRole('combobox', { name: 'Kind' }).last().selectOption(kind);
  if (value) await visitor.field('Value in this demonstration').last().fill(value);
}

async function givePin() {
  await page.getByRole('dialog').getByLabel('pin').fill(pin);
  await visitor.picture('secret');
  await visitor.answer('OK');
}

async function demonstrate(reference: string) {
  await visitor.press('Record');
  await givePin();
  await page.getByAltText('Live view').waitFor();
  await click(200, 25);
  await act('type', reference);
  await click(200, 65);
  await act('type', pin);
  await click(35, 105);
}

async function confirm() {
  await visitor.press('Confirm');
  await visitor.answer('Confirm');
  await visitor.see('confirmed', 'header');
}

test('gives the address of a VNC server for a sandbox', async () => {
  await visitor.open('/teach');
  await visitor.press('sandbox');
  await visitor.press('Control it over VNC');
  const { hostname, port } = new URL(await page.getByRole('dialog').getByText('vnc://').innerText());
  await visitor.picture('vnc');
  expect(hostname).toBe('127.0.0.1');
  const viewer = connect(Number(port), hostname);
  const [greeting] = await once(viewer, 'data').finally(() => viewer.destroy());
  expect(String(greeting)).toMatch(/^RFB /);
  await visitor.see((await reprise.ok(['sandbox', 'view'])).password, 'dialog');
  await visitor.answer('Close');
});

test("asks for a secret to record, and asks the compiler's question", async () => {
  await visitor.field('Name').fill('entry');
  await declare('number', 'required', '7');
  await declare('pin', 'secret');
  await visitor.field('Where the application saves').fill(form.database);
  await demonstrate('DEMO-7');
  await until(() => form.count() === 1);
  await act('key', 'F8');

  await visitor.press('Compile');
  await visitor.see('The compiler has a question', 'dialog');
  await visitor.picture('question');
  await visitor.answer('Cancel');
  await page.getByRole('link', { name: 'Settle this before confirming' }).waitFor();
  await visitor.picture('question-open');
  await page.getByRole('link', { name: 'Settle this before confirming' }).click();
  await visitor.press('Compile');
  await visitor.answer('number');
  await page.getByText('Settle this before confirming').waitFor({ state: 'detached' });
  await confirm();
});

async function startRun(number: string, model = '') {
  await visitor.open('/start/entry');
  await visitor.field('number').fill(number);
  await page.getByText('More options').click();
  await visitor.field('Model').fill(model);
  await visitor.press('Run');
}

test('starts no run until it has the secret, and never shows it', async () => {
  await startRun('8');
  await visitor.answer('Cancel');
  expect((await reprise.ok(['runs'])).runs).toEqual([]);
  await visitor.press('Run');
  await givePin();
  await visitor.see(/^verified$/, 'header');
  expect(form.entries().slice(1)).toEqual([['DEMO-8', pin]]);
  await visitor.tab('Receipt');
  await visitor.picture('secret-receipt');
  expect(await page.content()).not.toContain(pin);
});

async function bringUpRefusal() {
  await form.clickField(stage, bounds, 0);
  await stage.xdotool('type', 'REFUSE');
  await form.clickSave(stage, bounds);
  await stage.focused(/^Refused/);
}

test('teaches more, and returns to the revision before', async () => {
  const first = await confirmed();
  await bringUpRefusal();
  await visitor.open('/packs/entry');
  await page.getByRole('link', { name: 'Teach more' }).click();
  await page.getByLabel('What this shows').selectOption('interruption');
  await visitor.picture('teach-more');
  await visitor.press('Record');
  await page.getByAltText('Live view').waitFor();
  await act('key', 'Return');
  await stage.focused(/^Entry form/);
  await act('key', 'F8');
  await visitor.press('Compile');
  await visitor.see('interruption', '.graph');
  await visitor.picture('taught-more');
  await confirm();
  expect(await confirmed()).not.toBe(first);

  await visitor.tab('Revisions');
  await page
    .getByRole('listbox')
    .getByRole('option', { name: first.slice(0, 12) })
    .click();
  await visitor.press('Return to this revision');
  await visitor.picture('rollback');
  await visitor.answer('OK');
  await visitor.see(first.slice(0, 12), 'header');
  await visitor.picture('rolled-back');
  expect(await confirmed()).toBe(first);
});

test('holds a commit that a model planned until it is approved', async () => {
  await bringUpRefusal();
  const ok = (request) => ({ kind: 'click', at: placeIn(request, 'push button "OK"') });
  server.script((request) => plan('resume', { ...ok(request), expect: 'closes', commits: true }));
  await startRun('9', 'openai/fast');
  await givePin();
  await page.getByRole('button', { name: 'Approve' }).waitFor();
  await page.getByAltText('Live view').waitFor();
  await visitor.picture('approval');
  await stage.focused(/^Refused/);
  await visitor.press('Approve');
  await visitor.see(/^verified$/, 'header');
  await visitor.picture('approved');
  expect(form.entries().slice(2)).toEqual([['DEMO-9', pin]]);
});
