import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { centreOf } from '../../artifacts-schema/geometry.ts';
import { flags, startClassroom } from '../support/teaching.ts';
import { until } from '../support/until.ts';
import { startWineDesktop, windowsPathOf } from '../support/wine.ts';

let room, notes, pack, notepad;
const saved = (file) => readFileSync(join(notes, file), 'latin1');
const windows = async () => (await room.reprise.ok(['windows', '--target', 'windows'])).windows;
const windowWhere = (condition) => until(async () => (await windows()).find(condition));
const glanceMs = 700;

async function click({ x, y }) {
  await pause(glanceMs);
  await room.xdotool('mousemove', x, y);
  // As under a hand, the control is highlighted by the time that it is pressed.
  await pause(glanceMs / 2);
  await room.xdotool('click', 1);
}

beforeAll(async () => {
  room = await startClassroom(startWineDesktop, 'windows');
  notes = room.newFolder('notes');
  notepad = await room.desktop.launch(['wine', 'notepad'], 'Notepad');
  const declared = flags('--param', { note: 'First line\nsecond line', file: 'one.txt' });
  pack = await room.teach('note', [...declared, '--watch', notes], async () => {
    await room.xdotool('type', 'First lime');
    await room.xdotool('key', 'BackSpace', 'BackSpace', 'n', 'e', 'Return');
    await room.xdotool('type', 'second line');
    const { bounds } = await windowWhere(({ focused }) => focused);
    await click({ x: bounds.x + 15, y: bounds.y + 9 });
    const menu = (await windowWhere(({ kind }) => kind === 'popup')).bounds;
    await click({ x: menu.x + 45, y: menu.y + 62 });
    const dialog = (await windowWhere(({ title, focused }) => title === 'Save As' && focused)).bounds;
    await pause(glanceMs);
    await room.xdotool('type', windowsPathOf(join(notes, 'one.txt')));
    await click(centreOf({ x: dialog.x + 543, y: dialog.y + 293, width: 95, height: 23 }));
    await windowWhere(({ title }) => title.startsWith('one.txt'));
  });
}, 180_000);
afterAll(() => room?.stop());

test('compiles the demonstration to five steps, of which the last commits', () => {
  expect(pack.transitions.map(({ action }) => action.text ?? action.kind)).toEqual([
    '${note}',
    'click',
    'click',
    `${windowsPathOf(notes)}\\\${file}`,
    'click',
  ]);
  expect(pack.transitions.at(-1)).toMatchObject({
    commits: true,
    target: { element: { role: 'push button', name: 'Save' } },
  });
});

test('launches Notepad, saves other values, and verifies the file', async () => {
  await notepad.close();
  const result = await room.run('note', { note: 'a_b:c@d.com <1>\n\tGrüße', file: 'two words.txt' });
  expect(result.reason).toMatch(/was written as expected/);
  expect(result).toMatchObject({ outcome: 'verified', code: 0, modelCalls: 0 });
  expect(saved('two words.txt')).toBe('a_b:c@d.com <1>\r\n\tGrüße');
  expect(saved('one.txt')).toBe('First line\r\nsecond line');
});

test('refuses background mode, since Wine prints no other window, and types nothing', async () => {
  const values = flags('--set', { note: 'unseen', file: 'three.txt' });
  const { code, json } = await room.reprise.json([
    'run',
    'note',
    '--target',
    'windows:background',
    ...values,
  ]);
  expect({ code, ...json }).toMatchObject({ code: 1, outcome: 'failed_execution', steps: 0 });
  expect(json.reason).toMatch(/notepad gives a blank picture/);
  expect(existsSync(join(notes, 'three.txt'))).toBe(false);
});

test('does not report a save that fails as a success', async () => {
  const before = readdirSync(notes);
  const result = await room.run('note', { note: 'lost', file: 'missing\\four.txt' });
  expect(result.reason).toMatch(/Path does not exist/);
  expect(result).toMatchObject({ outcome: 'reconciliation_required', code: 3 });
  expect(readdirSync(notes)).toEqual(before);
});

test("pauses at a person's key while typing, and stops at F9", async () => {
  const values = flags('--set', { note: 'a long note '.repeat(2000), file: 'five.txt' });
  const running = room.reprise.start(['--json', 'run', 'note', '--target', 'windows', ...values]);
  await room.desktop.waitForWindow('^Reprise$');
  await room.desktop.person.press('Shift');
  await until(() => /pressed a key/.test(running.output.stderr));
  await room.desktop.person.press('F9');
  const { code, stdout } = await running.ended;
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 4, outcome: 'canceled' });
  expect(existsSync(join(notes, 'five.txt'))).toBe(false);
});
