import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { flags, startClassroom } from '../support/teaching.ts';

let room, notes, pack;
const saved = (file) => readFileSync(join(notes, file), 'utf8').trimEnd();

beforeAll(async () => {
  room = await startClassroom();
  notes = room.newFolder('notes');
  await room.desktop.launch(['mousepad', '--disable-server'], 'Untitled');
  const declared = flags('--param', { note: 'First line\nsecond line', file: 'one.txt' });
  pack = await room.teach('note', [...declared, '--watch', notes], async () => {
    await room.xdotool('type', 'First lime');
    await room.xdotool('key', 'BackSpace', 'BackSpace', 'n', 'e', 'Return');
    await room.xdotool('type', 'second line');
    await room.xdotool('key', 'ctrl+s');
    await room.desktop.waitForWindow('^Save As');
    await room.xdotool('type', join(notes, 'one.txt'));
    await room.xdotool('key', 'Return');
    await room.desktop.waitForWindow('one.txt - Mousepad');
  });
}, 120_000);
afterAll(() => room.stop());

test('compiles to four steps, of which only the last commits', () => {
  expect(pack.transitions.map(({ action, commits }) => [action.text ?? action.key, commits])).toEqual([
    ['${note}', false],
    ['s', false],
    [`${notes}/\${file}`, false],
    ['Enter', true],
  ]);
});

test('leaves the demonstrated document alone, launches the editor, and saves any text exactly', async () => {
  const note = 'Grüße 给文件 ${file} $$ <a>&\n\tsecond 🙂';
  expect(await room.run('note', { note, file: 'two words.txt' })).toMatchObject({
    outcome: 'verified',
    code: 0,
    modelCalls: 0,
  });
  expect(saved('two words.txt')).toBe(note);
  expect(saved('one.txt')).toBe('First line\nsecond line');
});

test('types a name that begins another without taking the suggested ending', async () => {
  expect(await room.run('note', { note: 'short', file: 'two' })).toMatchObject({ outcome: 'verified' });
  expect(saved('two')).toBe('short');
});

test('stops at the question about overwriting, and the file from last time does not pass', async () => {
  const result = await room.run('note', { note: 'First line\nsecond line', file: 'one.txt' });
  expect(result).toMatchObject({ outcome: 'reconciliation_required', code: 3 });
  expect(result.reason).toMatch(/never taught.*already exists/);
});

test('does not report a save that fails as a success', async () => {
  symlinkSync(join(notes, 'missing/target.txt'), join(notes, 'broken.txt'));
  const before = readdirSync(notes);
  expect(await room.run('note', { note: 'lost', file: 'broken.txt' })).toMatchObject({
    outcome: 'reconciliation_required',
    code: 3,
  });
  expect(readdirSync(notes)).toEqual(before);
});
