import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { contains } from '../../artifacts-schema/geometry.ts';
import { startMacRig } from './rig.ts';

let rig;
beforeAll(async () => (rig = await startMacRig()), 120_000);
afterAll(() => rig?.stop());

test('nut-js gives the title and place of each window, and activates one that is behind', async () => {
  const [first, second] = [await rig.openForm(), await rig.openForm()];
  expect(await rig.witness.focusedWindow()).toBe(second.window.id);
  await rig.witness.input.activate(first.window);
  const window = (await rig.witness.windows()).find(({ focused }) => focused);
  const { canvas } = (await first.read()).places;
  await Promise.all([first.close(), second.close()]);
  expect(window).toMatchObject({ id: first.window.id, title: 'Form' });
  expect(contains(window.bounds, canvas)).toBe(true);
});

test('refuses by name a button that nut-js does not have', async () => {
  await expect(rig.witness.input.button('back', true)).rejects.toThrow(
    'cannot press the back button on macOS',
  );
});
