import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { clicking, impatientForReference, placeIn, plan, startDesk } from './desk.ts';

let desk, server, form, reprise;
const entered = [['Phil Ross', 'INV-7']];

beforeAll(async () => {
  desk = await startDesk();
  ({ server, form, reprise } = desk);
}, 120_000);
afterAll(() => desk.stop());
beforeEach(() => server.reset());

test('learns a commit in a taught window, and sends it only under the message that it answered', async () => {
  await desk.adopt('opener', impatientForReference);
  await form.open('closed-book');
  server.script(clicking('push button "Reopen"', 'changes'));
  const first = await desk.approving(desk.runArguments('opener'));
  expect(first).toMatchObject({ outcome: 'verified', modelCalls: 1, approvals: 1, written: entered });
  const { pack } = await reprise.ok(['show', 'opener']);
  expect(pack.notes).toContainEqual(expect.stringMatching(/commits with nobody's approval.*Reopen/));
  await reprise.ok(['confirm', 'opener']);

  const reopenings = () => form.takeLog().filter((line) => line === 'reopen').length;
  const alone = ['--model', 'none'];
  await form.open('closed-book');
  form.takeLog();
  expect(await desk.run('opener', [...alone, '--rehearse'])).toMatchObject({ code: 0, written: [] });
  expect(reopenings()).toBe(0);
  expect(await desk.run('opener', alone)).toMatchObject({ outcome: 'verified', written: entered });
  expect(reopenings()).toBe(1);
  await form.open('closed-book', 'audit');
  expect(await desk.run('opener', alone)).toMatchObject({ outcome: 'failed_execution', written: [] });
  expect(reopenings()).toBe(0);
}, 180_000);

test('a planned Control+S that shows only in the title is seen to have worked', async () => {
  const file = join(desk.room.desktop.home, 'note.txt');
  writeFileSync(file, '');
  await desk.room.desktop.launch(['mousepad', file], 'note.txt');
  const saving = { kind: 'key', key: 's', modifiers: ['Control'], expect: 'changes', commits: true };
  server.script(
    (request) => plan('look', { kind: 'type', at: placeIn(request, 'text'), text: 'Call Ada' }),
    plan('look', saving),
    plan('done'),
  );
  const sentence = 'Write "Call Ada" and save it';
  const result = await desk.approving([
    'do',
    sentence,
    '--no-pack',
    '--window',
    'note.txt',
    '--model',
    'openai/fast',
  ]);
  expect(readFileSync(file, 'utf8')).toBe('Call Ada');
  expect(result).toMatchObject({ outcome: 'completed_unverified', approvals: 1 });
}, 120_000);
