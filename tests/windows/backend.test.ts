import { setTimeout as pause } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { centreOf } from '../../artifacts-schema/geometry.ts';
import { isBlank } from '../../targets/perception/pixels.ts';
import { gesturesOf } from '../support/own-machine.ts';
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
  await form?.close();
  await rig?.stop();
});

const click = (at) => gesturesOf(desktop).click(at);
const press = (...keys) => gesturesOf(desktop).press(...keys);
const presses = () => heard.filter(({ down }) => down);

test('takes what another program injects for a person, as from an on-screen keyboard', async () => {
  await rig.witness.input.type('é🙂', async () => {});
  await eventually(() => expect(presses().map(({ text }) => text)).toEqual(['é', '🙂']));
});

test('hears nothing when a window opens and closes under the pointer that we left there', async () => {
  const [monitor] = await desktop.monitors();
  const dialog = async () => (await desktop.windows()).find(({ kind }) => kind === 'dialog');
  await click(await form.centreOf('ask'));
  await desktop.input.move(centreOf(monitor.bounds));
  await desktop.input.move(centreOf((await until(dialog)).bounds));
  await pause(700);
  await press('Escape');
  await until(async () => !(await dialog()));
  // Wine gets no keys until the window manager has given the focus back to the form.
  await until(() => rig.person.press('F7').then(() => heard.length > 0));
  await rig.person.press('F6');
  await until(() => heard.some(({ key, down }) => key === 'F6' && !down));
  expect(heard.filter(({ key }) => key !== 'F7' && key !== 'F6')).toEqual([]);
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
  await click(await form.centreOf('stall'));
  await click(await form.centreOf('notes'));
  const text = 'queued '.repeat(30);
  await desktop.input.type(text, async () => {});
  await desktop.caughtUp(form.window, AbortSignal.timeout(30_000));
  expect(await desktop.accessibility.focused(form.window)).toMatchObject({ value: text });
});

test("the indicator heeds a person's click and not ours, and no capture shows it", async () => {
  const clicked = [];
  const indicator = await desktop.showIndicator({
    onPause: () => clicked.push('pause'),
    onStop: () => clicked.push('stop'),
  });
  const { x, y, width, height } = indicator.bounds;
  const [pauseButton, stopButton] = [0.65, 0.9].map((along) => ({
    x: x + Math.round(width * along),
    y: y + height / 2,
  }));
  expect(isBlank(await rig.witness.capture(indicator.bounds))).toBe(false);
  expect(isBlank(await desktop.capture(indicator.bounds))).toBe(true);
  await click(stopButton);
  await rig.person.click(pauseButton);
  await eventually(() => expect(clicked).toEqual(['pause']));
  await rig.person.click(stopButton);
  await eventually(() => expect(clicked).toEqual(['pause', 'stop']));
  expect(await desktop.focusedWindow()).toBe(form.window.id);
  await indicator.hide();
});

test('reads the clipboard, and the command that started a window', async () => {
  await click(await form.centreOf('pin'));
  await press('Tab');
  await press('Control', 'End');
  await desktop.input.type('\nGrüße\n北京', async () => {});
  await press('Shift', 'ArrowUp');
  await press('Shift', 'Home');
  await press('Control', 'c');
  await eventually(async () => expect(await desktop.readClipboard()).toBe('Grüße\n北京'));
  const { command } = await desktop.launchCommandOf(form.window);
  expect([command[0], ...command.slice(-2)]).toEqual([expect.stringMatching(/node\.exe$/), 'Form', '100']);
});

test("names another application's open menu as an obstacle, but not the window's own", async () => {
  const other = await rig.openForm('Other', 640);
  await click({ x: other.window.bounds.x + 12, y: other.window.bounds.y + 8 });
  const popup = await until(async () => (await desktop.windows()).find(({ kind }) => kind === 'popup'));
  expect(popup.owner).toBe(other.window.id);
  expect(await desktop.obstacle(other.window)).toBeUndefined();
  expect(await desktop.obstacle(form.window)).toMatchObject({ kind: 'grabbed' });
  await other.close();
  await eventually(async () => expect(await desktop.obstacle(form.window)).toBeUndefined());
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
  await other.close();
  expect(printed.join('')).toBe('zö/Z');
});

test('names a black screen, and rejects every call once it is closed', async () => {
  await form.close();
  await eventually(async () => expect(await desktop.obstacle()).toMatchObject({ kind: 'black' }));
  await desktop.close();
  await desktop.lost;
  await expect(desktop.windows()).rejects.toThrow('The desktop has gone.');
});
