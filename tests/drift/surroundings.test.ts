import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { centreOf } from '../../artifacts-schema/geometry.ts';
import { chromiumAt } from '../../scripts/drift/browser.ts';
import { Rig } from '../../scripts/drift/rig.ts';
import { findByText } from '../../targets/steps/find-by-sight.ts';
import { until } from '../support/desktop.ts';

let rig, desktop;
beforeAll(async () => {
  process.env.AWS_EC2_METADATA_DISABLED = 'true';
  rig = await Rig.open('1280x900');
  ({ desktop } = rig);
}, 120_000);
afterAll(() => rig.close());

const page = `<!doctype html><title>Lines</title>
  <div style="height: 50px; overflow: auto">
    <button style="display: block; height: 40px">Whole</button><button style="height: 40px">Cut</button>
  </div>
  <table border=1><caption>Lines</caption><tr><th>Item<th>Count<tr><td>Bolt<td><input aria-label=Count autofocus></table>`;

test('on a web page, a field in a table has the focus, and a pane hides what it cuts off', async () => {
  const folder = mkdtempSync(join(rig.folder, 'page-'));
  writeFileSync(join(folder, 'page.html'), page);
  const { window, close } = await rig.launch(chromiumAt(`file://${folder}/page.html`, folder), /^Lines$/);
  const { accessibility } = desktop;
  await until(async () => (await accessibility.focused(window))?.name === 'Count', 'the focus in the table');

  const buttons = await accessibility.elements(window, { roles: ['push button'] });
  const isCutOff = (wanted) => {
    const button = buttons.find(({ name }) => name === wanted);
    return accessibility.isCutOffAt(button, centreOf(button.bounds));
  };
  expect([await isCutOff('Whole'), await isCutOff('Cut')]).toEqual([false, true]);
  await close();
}, 120_000);

test('a tooltip that repeats the name of a file is not its twin', async () => {
  const folder = mkdtempSync(join(rig.folder, 'files-'));
  for (const name of ['K2423', 'K2436', 'K2449']) writeFileSync(join(folder, name), name);
  const { window, close } = await rig.launch(['pcmanfm', '--new-win', folder], /^files-/);
  const find = () => findByText({ desktop, values: {} }, window, { text: 'K2436' });
  await until(async () => (await find()).length === 1, 'the file');
  const [{ point }] = await find();

  for (const above of [42, 40]) await rig.stage.xdotool('mousemove', point.x, point.y - above);
  await until(async () => (await desktop.windows()).some(({ kind }) => kind === 'tooltip'), 'a tooltip');
  await rig.settle(window);
  expect(await find()).toMatchObject([{ point }]);
  await close();
}, 120_000);
