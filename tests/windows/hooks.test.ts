import { setTimeout as pause } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { centreOf } from '../../artifacts-schema/geometry.ts';
import { eventually, until } from '../support/until.ts';
import { startWindowsRig } from './rig.ts';

let rig, desktop, form, heard, stopListening;

beforeAll(async () => {
  rig = await startWindowsRig();
  [desktop, form] = await Promise.all([rig.open(), rig.openForm()]);
}, 120_000);
beforeEach(async () => {
  heard = [];
  stopListening = await desktop.onPersonInput((event) => heard.push(event));
});
afterEach(() => stopListening());
afterAll(async () => {
  await Promise.all([desktop?.end(), form?.close()]);
  await rig?.stop();
});

const presses = () => heard.filter(({ down }) => down);

test('takes what another program injects for a person, as from an on-screen keyboard', async () => {
  await rig.witness.input.type('é🙂', async () => {});
  await eventually(() => expect(presses().map(({ text }) => text)).toEqual(['é', '🙂']));
});

test('hears nothing when a window opens and closes under the pointer that we left there', async () => {
  const [monitor] = await desktop.monitors();
  const dialog = async () => (await desktop.windows()).find(({ kind }) => kind === 'dialog');
  await desktop.input.move(await form.centreOf('ask'));
  for (const down of [true, false]) await desktop.input.button('left', down);
  await desktop.input.move(centreOf(monitor.bounds));
  await desktop.input.move(centreOf((await until(dialog)).bounds));
  await pause(700);
  for (const down of [true, false]) await desktop.input.key('Escape', down);
  await until(async () => !(await dialog()));
  await rig.person.press('F7');
  await eventually(() => expect(heard.filter(({ down }) => down !== false)).toMatchObject([{ key: 'F7' }]));
});

test('lets a press through when its inspection never ends, and goes on hearing', async () => {
  const stopHolding = await desktop.holdPresses(() => new Promise(() => {}));
  await rig.person.click(await form.centreOf('save'));
  await eventually(async () => expect((await form.read()).events).toContain('saved'));
  await rig.person.press('F7');
  await eventually(() => expect(presses()).toMatchObject([{ button: 'left' }, { key: 'F7' }]));
  await stopHolding();
});

test('waits for an application that is busy, whose sent messages would overtake the keys', async () => {
  await desktop.input.move(await form.centreOf('stall'));
  for (const down of [true, false]) await desktop.input.button('left', down);
  await desktop.input.move(await form.centreOf('notes'));
  for (const down of [true, false]) await desktop.input.button('left', down);
  const text = 'queued '.repeat(30);
  await desktop.input.type(text, async () => {});
  await desktop.caughtUp(form.window, AbortSignal.timeout(30_000));
  expect(await desktop.accessibility.focused(form.window)).toMatchObject({ value: text });
});

// Wine has no dead keys in Windows' sense, so those are not tried.
test('reports what each key prints under a German layout and Caps Lock', async () => {
  await rig.run('setxkbmap', 'de');
  const [german, other] = await Promise.all([rig.open(), rig.openForm('German', 300)]);
  const printed = [];
  await german.onPersonInput(({ text }) => text && printed.push(text));
  const keycodes = { y: 29, semicolon: 47, seven: 16 };
  for (const keys of [
    [keycodes.y],
    [keycodes.semicolon],
    ['Shift', keycodes.seven],
    ['CapsLock'],
    [keycodes.y],
    ['CapsLock'],
  ])
    await rig.person.press(...keys);
  await eventually(async () => expect((await other.read()).texts.name).toBe('zö/Z'));
  await Promise.all([german.end(), other.close()]);
  expect(printed.join('')).toBe('zö/Z');
});
