import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, afterEach, beforeAll, expect, jest, test } from '@jest/globals';
import { parse, stringify } from 'yaml';
import { EntryForm } from '../../scripts/stage/entry-form.ts';
import { Stage } from '../../scripts/stage/stage.ts';
import { writeIn } from '../evaluate/support.ts';
import { startModelServer } from '../support/model-server.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { eventually, until } from '../support/until.ts';
import { markup, pacedOn, visitConsole } from './visitor.ts';

// One person's day: each test goes on from the one before.
jest.setTimeout(180_000);

const reprise = temporaryReprise();
const stage = new Stage('default', reprise.env);
const form = new EntryForm(join(reprise.folder, 'form'), ['reference', 'amount']);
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

/** Waits for the page to show the draft that `edit` makes. */
async function revising(edit: () => Promise<unknown>) {
  const shown = () => page.locator('header code').innerText();
  const before = await shown();
  await edit();
  await until(async () => (await shown()) !== before, 'a new draft', 90_000);
}

async function download(name: string): Promise<string> {
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('link', { name }).click()]);
  const path = join(reprise.folder, file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

test('teaches a task in a chosen window, and compiles it with a corrected transcript', async () => {
  await visitor.open('/teach');
  await visitor.press('sandbox');
  await visitor.press('Show its windows');
  await page.getByRole('option', { name: 'Entry form' }).locator('img').click();
  await visitor.field('Name').fill('entry');
  await visitor.field('What the task is for').fill('Enter DEMO-1 for 125');
  for (const [name, value] of Object.entries({ reference: 'DEMO-1', sum: '125' })) {
    await visitor.press('Add a parameter');
    await visitor.field('Parameter').last().fill(name);
    await visitor.field('Value in this demonstration').last().fill(value);
  }
  await visitor.field('Where the application saves').fill(form.database);
  await visitor.picture('teach');
  await visitor.press('Record');
  await page.getByAltText('Live view').waitFor();
  await visitor.picture('recording');
  await click(200, 65);
  await click(200, 25);
  await act('type', 'DEMO-1');
  await click(200, 65);
  await act('type', '125');
  await click(35, 105);
  await until(() => form.count() === 1);
  await act('key', 'F8');

  await visitor.field('Transcript').fill('The amount is in euros.');
  await visitor.press('Compile');
  await page.locator('.outline').waitFor();
  expect((await reprise.run(['narration', 'entry'])).stdout).toContain('The amount is in euros.');
});

test('drops a step, renames a parameter, adds a read, edits the verifier, and confirms', async () => {
  const steps = page.getByRole('listbox', { name: 'Steps' }).getByRole('option');
  await revising(() => visitor.press('Drop this step'));
  expect(await steps.first().innerText()).toMatch(/click\s+Reference/);

  await steps.first().press('End');
  await visitor.press('Add a read');
  const picker = page.getByRole('button', { name: 'Point at the text in: After' });
  const scale = (await picker.boundingBox()).width / bounds.width;
  await picker.click({ position: { x: 140 * scale, y: 106 * scale } });
  await visitor.field('Name of the value').fill('status');
  await revising(() => visitor.answer('OK'));
  await visitor.picture('review');

  await visitor.tab('Parameters');
  await visitor.press('Rename sum');
  await visitor.field('Name').fill('amount');
  await revising(() => visitor.answer('OK'));

  await visitor.tab('Verifier');
  const yaml = await visitor.field('YAML').inputValue();
  await visitor.field('YAML').fill(`${yaml}    waitMs: soon\n`);
  await visitor.press('Save as a draft');
  await visitor.see(/line \d+|:\d+/, '[role=alert]');
  await visitor.field('YAML').fill(`${yaml}    waitMs: 500\n`);
  await revising(() => visitor.press('Save as a draft'));

  // So that a held save is waited for, however slowly the page is worked.
  await visitor.tab('YAML');
  await until(async () => (await visitor.field('YAML').inputValue()).includes('transitions'));
  const whole = parse(await visitor.field('YAML').inputValue());
  whole.transitions.find(({ commits }) => commits).timeoutMs = 120_000;
  await visitor.field('YAML').fill(stringify(whole));
  await revising(() => visitor.press('Save as a draft'));

  await visitor.tab('Revisions');
  await visitor.see('timeoutMs: 120000', 'ins');
  await visitor.picture('revisions');
  await visitor.press('Confirm');
  await visitor.see('entry-form.py', 'dialog');
  await visitor.picture('confirm');
  await visitor.answer('Confirm');
  await visitor.see('confirmed', 'header');
});

test('plans from a sentence, runs, and shows values as text, in the export too', async () => {
  await visitor.open('/start');
  await visitor.field('Say it in one sentence').fill('Enter A-1 for 7');
  await visitor.press('Fill in the form');
  await eventually(async () => expect(await visitor.field('amount').inputValue()).toBe('7'));
  await visitor.field('reference').fill(markup);
  await visitor.press('Plan only');
  await visitor.see(markup, '.plan');
  await visitor.picture('plan');
  expect(form.count()).toBe(1);

  await page.getByRole('button', { name: 'Run', exact: true }).dblclick();
  await visitor.see(/^verified$/, 'header');
  expect(form.entries().slice(1)).toEqual([[markup, '7']]);
  const runId = page.url().split('/').at(-1);
  expect(await page.getByRole('link', { name: 'Workflow' }).getAttribute('href')).toContain(runId);
  await visitor.tab('Receipt');
  await visitor.see(/^(Saved entry )?2$/, 'dl');
  await visitor.picture('receipt');

  const file = await download('Export');
  const offline = await visitor.context.newPage();
  const requests = [];
  offline.on('request', (request) => requests.push(request.url()));
  await offline.goto(pathToFileURL(file).href);
  await offline.getByRole('option', { name: markup }).click();
  await offline.getByRole('button', { name: 'Enlarge: Before' }).click();
  await offline.locator('dialog .outline').waitFor();
  await visitor.picture('export', offline);
  expect(requests.filter((address) => !address.startsWith('data:'))).toEqual([pathToFileURL(file).href]);
  for (const each of [page, offline]) expect(await each.locator('#planted').count()).toBe(0);
  await offline.close();
});

test('turns feedback into a diff, and confirms it', async () => {
  const rule = {
    kind: 'add',
    reason: 'Asked for.',
    scope: { kind: 'global' },
    when: 'It asks.',
    prefer: markup,
  };
  server.script({ json: { operations: [rule], summary: 'Never archive.' } });
  await visitor.tab('Feedback');
  await visitor.field('What should it do differently?').fill('Do not archive.');
  await visitor.field('Model').fill('openai/fast');
  await visitor.press('Draft a revision');
  await visitor.see(markup, 'ins');
  await visitor.picture('feedback');
  await visitor.press('Confirm');
  await visitor.answer('Confirm');
  await visitor.see('The next run uses it.');
  expect((await reprise.run(['show', 'entry'])).stdout).toContain('Never archive.');
});

test('enters a spreadsheet, pauses and resumes it, and settles an uncertain row', async () => {
  const buffer = Buffer.from('\uFEFFreference,amount\r\nB-1,1\r\nREFUSE-2,2\r\n');
  await visitor.open('/start/entry');
  await visitor.tab('Spreadsheet');
  await page.locator('[type=file]').setInputFiles({ name: 'rows.csv', mimeType: 'text/csv', buffer });
  await visitor.picture('upload');
  const acknowledge = form.holdAcknowledgements();
  await visitor.press('Enter the rows');
  await until(() => form.count() === 3, 'the first row', 90_000);
  await visitor.press('Pause');
  await page.getByRole('button', { name: 'Resume' }).waitFor();
  await page.getByAltText('Live view').waitFor();
  await visitor.picture('batch-paused');
  acknowledge();
  await visitor.press('Resume');
  await visitor.see('finished', 'header');
  await visitor.see('To settle');
  await visitor.picture('batch');
  expect(readFileSync(await download('Results'), 'utf8')).toMatch(
    /B-1,1,verified.*REFUSE-2,2,reconciliation/s,
  );

  await page.getByRole('link', { name: 'entry, row' }).click();
  await visitor.see('Was it saved?');
  await visitor.picture('uncertain');
  await visitor.press('It is not there');
  await visitor.answer('OK');
  await page.getByText('Was it saved?').waitFor({ state: 'detached' });
  expect(form.entries().slice(2)).toEqual([['B-1', '1']]);
  expect((await reprise.run(['reconcile', 'entry'])).stdout).not.toContain('REFUSE-2');
});

test('shows why a guard failed and what the model saw and said, and stops the run', async () => {
  const { promise: never } = Promise.withResolvers();
  const asked = server.requests.length;
  server.script({ json: { reason: markup, actions: [], next: 'resume' } }, () => never);
  await visitor.open('/start/entry');
  await visitor.field('reference').fill('C-1');
  await visitor.field('amount').fill('3');
  await page.getByText('More options').click();
  await visitor.field('Model').fill('openai/fast');
  await visitor.press('Run');
  await until(() => server.requests.length === asked + 2, 'a second question', 90_000);
  await page.getByAltText('Live view').waitFor();
  await visitor.picture('live');
  await visitor.press('Stop');
  await visitor.see('canceled', 'header');
  await page.getByRole('listbox', { name: 'Filmstrip' }).getByRole('option').first().click();
  await visitor.see(/The guard failed.*Refused/s);
  await visitor.picture('guard');
  await page.getByRole('option', { name: 'Ask a model' }).first().click();
  await page.getByAltText('What the model saw').first().waitFor();
  await visitor.see(markup, 'pre');
  await visitor.picture('model');
  expect(form.count()).toBe(3);
});

const scored = { agent: { argv: ['true'] }, check: { argv: ['false'] } };

test('runs a suite, and leads from its report to an episode', async () => {
  const cases = [{ id: 'idle', ...scored }];
  writeIn(reprise.folder, 'suite.yaml', { id: 'nightly', target: 'sandbox', cases });
  await visitor.open('/suites');
  await visitor.field('Suite file').fill('suite.yaml');
  await visitor.press('Run the suite');
  await visitor.see('0 passed, 1 of 1 run', 'table');
  await visitor.picture('suite');
  await visitor.tab('Episodes');
  await page.getByRole('link', { name: 'idle' }).click();
  await visitor.see('failed', 'header');
  await page.getByAltText('After').waitFor();
  await visitor.picture('episode');
  expect(await page.locator('h1').innerText()).toBe('idle');
});

test('plans a study, runs it, and draws its plots', async () => {
  const { agent, check } = scored;
  writeIn(reprise.folder, 'study.yaml', {
    ...{ study_id: 'pair', target: 'sandbox', repetitions: 1 },
    conditions: ['one', 'other'].map((id) => ({ id, runtime_mode: 'external', agent })),
    tasks: [
      {
        id: 'idle',
        instruction: 'Do nothing.',
        check,
        reset: { type: 'command', argv: ['true'], verify: ['true'] },
      },
    ],
  });
  await visitor.open('/studies');
  await visitor.field('Study file').fill('study.yaml');
  await visitor.press('Plan the study');
  await visitor.press('Run 2 episodes');
  await visitor.see('finished', 'header');
  await page.getByAltText('Success, with 95% intervals').evaluate((plot) => plot.decode());
  await visitor.see('0/1, 0%', 'table');
  await visitor.picture('study');
  expect(
    readFileSync(await download('episodes.csv'), 'utf8')
      .trim()
      .split('\n'),
  ).toHaveLength(3);
});
