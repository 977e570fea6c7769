import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { until } from '../support/desktop.ts';
import { flags, startClassroom } from '../support/teaching.ts';
import { reviewPack, runAroundPerson } from './counter.ts';

let room, notes;
const saved = (file) => readFileSync(join(notes, file), 'utf8').trimEnd();
const openEditor = () => room.desktop.launch(['mousepad', '--disable-server'], 'Untitled');
const windowsNamed = (title) => room.xdotool('search', '--onlyvisible', '--name', title).catch(() => '');

async function saveNote({ note, file }) {
  await room.xdotool('type', note);
  await room.xdotool('key', 'ctrl+s');
  await room.desktop.waitForWindow('^Save As');
  await room.xdotool('type', join(notes, file));
  await room.xdotool('key', 'Return');
}

/** Makes a step wait for a title that only the test can give, so that a person can take over just there. */
const holdAt = (index: number) =>
  reviewPack(room, 'note', ({ transitions }) => {
    for (const step of transitions.slice(1, 3)) delete step.needs;
    const step = transitions[index];
    Object.assign(step, {
      needs: [{ kind: 'title', window: step.window, title: 'Go on' }],
      timeoutMs: 30_000,
    });
  });

beforeAll(async () => {
  room = await startClassroom();
  notes = room.newFolder('notes');
  await openEditor();
  const first = { note: 'First', file: 'one.txt' };
  await room.teach('note', [...flags('--param', first), '--watch', notes], async () => {
    await saveNote(first);
    await room.desktop.waitForWindow('one.txt - Mousepad');
  });
}, 120_000);
afterAll(() => room.stop());

test('takes up the dialog that a person opened during a pause', async () => {
  await holdAt(1);
  const typed = () => room.desktop.waitForWindow('^\\*Untitled');
  const result = await runAroundPerson(
    room,
    'note',
    { note: 'x', file: 'opened.txt' },
    typed,
    async (paused) => {
      await paused();
      await room.xdotool('key', 'ctrl+s');
      await room.desktop.waitForWindow('^Save As');
    },
  );
  expect(result).toMatchObject({ outcome: 'verified' });
  expect(saved('opened.txt')).toBe('x');
}, 90_000);

test('opens again the dialog that a person closed during a pause', async () => {
  await holdAt(2);
  const opened = () => room.desktop.waitForWindow('^Save As').then(() => pause(500));
  const closing = Promise.withResolvers();
  const run = runAroundPerson(
    room,
    'note',
    { note: 'Closed', file: 'closed.txt' },
    opened,
    async (paused) => {
      await paused();
      await room.xdotool('key', 'Escape');
      closing.resolve(await until(async () => (await windowsNamed('^Save As')) === ''));
    },
  );
  await closing.promise;
  await room.xdotool('set_window', '--name', 'Go on', await opened().then(() => windowsNamed('^Save As')));
  expect(await run).toMatchObject({ outcome: 'verified' });
  expect(saved('closed.txt')).toBe('Closed');
}, 90_000);

test('answers the question about overwriting once it has been taught, for any file', async () => {
  await reviewPack(room, 'note', ({ transitions }) => delete transitions[2].needs);
  await openEditor();
  const again = { note: 'Again', file: 'one.txt' };
  const pack = await room.teach('note', ['--extend', ...flags('--param', again)], async () => {
    await saveNote(again);
    await pause(1500);
    await room.xdotool('key', 'alt+r');
    await until(() => saved('one.txt') === 'Again');
  });
  expect(pack.routines.interruptions).toHaveLength(1);
  expect(await room.run('note', { note: 'Replaced', file: 'closed.txt' })).toMatchObject({
    outcome: 'verified',
  });
  expect(await room.run('note', { note: 'New', file: 'new.txt' })).toMatchObject({ outcome: 'verified' });
  expect(['closed.txt', 'new.txt', 'one.txt'].map(saved)).toEqual(['Replaced', 'New', 'Again']);
}, 120_000);
