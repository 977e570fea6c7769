import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { gesturesOf } from '../support/own-machine.ts';
import { eventually } from '../support/until.ts';
import { startWindowsRig } from './rig.ts';

let rig, desktop, behind, inFront;
const anyway = async () => {};

const click = async (name) => gesturesOf(desktop).click(await behind.centreOf(name));
const press = (...keys) => gesturesOf(desktop).press(...keys);

beforeAll(async () => {
  rig = await startWindowsRig();
  behind = await rig.openForm('Behind', 100);
  inFront = await rig.openForm('In front', 140);
  desktop = await rig.open({ background: true });
  await desktop.input.activate(behind.window);
}, 120_000);
afterAll(async () => {
  await Promise.all([behind?.close(), inFront?.close()]);
  await rig?.stop();
});

test('shows the covered window as the one in front', async () => {
  expect((await desktop.windows())[0]).toMatchObject({ title: 'Behind', focused: true });
  expect(await desktop.focusedWindow()).toBe(behind.window.id);
});

test('types, selects with Shift and clicks in the covered window, and the other gets nothing', async () => {
  await desktop.input.type('Grüße, wrong', anyway);
  for (let letter = 0; letter < 5; letter++) await press('Shift', 'ArrowLeft');
  await desktop.input.type('给文件', anyway);
  expect(await rig.witness.focusedWindow()).toBe(inFront.window.id);
  await click('save');
  await eventually(async () =>
    expect(await behind.read()).toMatchObject({ texts: { name: 'Grüße, 给文件' }, events: ['saved'] }),
  );
  expect(await inFront.read()).toMatchObject({ texts: { name: '' }, events: [] });
});

test('refuses to go on typing when the first character has no effect', async () => {
  await click('canvas');
  let characters = 0;
  await expect(desktop.input.type('ignored', async () => characters++)).rejects.toThrow(/no effect/);
  expect(characters).toBe(1);
});

test('refuses what a message cannot do, or what a real click could not', async () => {
  await expect(desktop.input.key('Alt', true)).rejects.toThrow(/presses Alt/);
  await expect(click('void')).rejects.toThrow(/disabled/);
  await desktop.input.move({ x: behind.window.bounds.x + 10, y: behind.window.bounds.y + 8 });
  await expect(desktop.input.button('left', true)).rejects.toThrow(/menu bar/);
});

test("reports the stop key and a click on our application, but not a person's work in another", async () => {
  await rig.witness.input.activate(inFront.window);
  const heard = [];
  await desktop.onPersonInput((event) => event.down && heard.push(event.key ?? event.button));
  await rig.person.click(await inFront.centreOf('notes'));
  await rig.person.press('x');
  await rig.person.press('F9');
  await eventually(() => expect(heard).toEqual(['F9']));
  await rig.person.click({ x: behind.window.bounds.x + 5, y: behind.window.bounds.y + 300 });
  await eventually(() => expect(heard).toEqual(['F9', 'left']));
});
