import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, until } from '../support/until.ts';
import { startX11Rig } from './rig.ts';

let rig, desktop, form, seen;
beforeAll(async () => {
  rig = await startX11Rig();
  desktop = await rig.open();
  await desktop.onPersonInput((event) => seen.push(event));
});
beforeEach(async () => {
  seen = [];
  await rig.run('setxkbmap', 'us');
  form = await rig.openForm();
});
afterEach(() => form.close());
afterAll(async () => {
  await desktop.close();
  await rig.stop();
});

const type = (text) => desktop.input.type(text, async () => {});
const expectText = (name) => eventually(async () => expect((await form.read()).texts.name).toBe(name));
const symbols = () => rig.run('xmodmap', '-pke');
const printed = () => seen.map(({ text, dead }) => text ?? dead ?? '').join('');

test('bound keys outlast the stall of an application that takes no pings', async () => {
  const chinese = String.fromCharCode(...Array.from({ length: 200 }, (_, index) => 0x4e00 + 7 * index));
  const file = join(rig.folder, 'pad.txt');
  const pad = await rig.launch(
    ['/usr/bin/python3', join(import.meta.dirname, '../fixtures/typing-pad.py'), 'tk', file],
    '^Pad$',
  );
  await rig.run('xprop', '-id', pad.window, '-remove', 'WM_PROTOCOLS');
  await type(`~${chinese}`);
  await eventually(() => expect(readFileSync(file, 'utf8')).toBe(`~${chinese}`));
  await pad.close();
});

test('a second layout group is used, and a person’s key has its Latin name under Arabic', async () => {
  await rig.run('setxkbmap', 'ara,ru');
  await type('Привет');
  await rig.person.press(54);
  await expectText('Приветؤ');
  await eventually(() => expect(seen[0]).toMatchObject({ key: 'c', text: 'ؤ' }));
});

test('a person’s keys are read by the layout of their moment', async () => {
  await rig.person.xdotool('type', 'a北Я');
  await until(() => printed() === 'a北Я');
  await rig.run('setxkbmap', 'de');
  for (const keys of [[29], [108, 24], [21], [26], ['NumLock'], [87], ['NumLock']])
    await rig.person.press(...keys);
  await eventually(() => expect(printed()).toBe('a北Яz@\u0301e1'));
});

test('a held key is reported as often as the application gets it', async () => {
  await rig.person.key('a', true);
  await until(() => printed().length > 5);
  await rig.person.key('a', false);
  await until(() => seen.some(({ down }) => down === false));
  await expectText(printed());
});

test('F9 is seen with a menu open and our Shift held', async () => {
  await rig.person.click({ x: form.places.bar.x + 9, y: form.places.bar.y + 9 });
  await until(async () => (await desktop.windows())[0].kind === 'popup');
  await desktop.input.key('Shift', true);
  await rig.person.press('F9');
  await desktop.input.key('Shift', false);
  await eventually(() => expect(seen.filter(({ key }) => key)).toMatchObject([{ key: 'F9' }, { key: 'F9' }]));
});

test('what an agent that died had changed is given back by the next', async () => {
  await type(' ');
  const before = await symbols();
  const dying = await rig.open();
  await dying.input.key('北', true);
  await dying.close();
  expect(await symbols()).not.toBe(before);
  await desktop.releaseLeftovers({ keys: [], buttons: [] });
  expect(await symbols()).toBe(before);
  expect((await desktop.heldInput()).keys).toEqual([]);
});
