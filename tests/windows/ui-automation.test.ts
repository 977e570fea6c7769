import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { bundleForWindows, startWineDesktop, windowsNode } from '../support/wine.ts';

let wine;
let report;

beforeAll(async () => {
  wine = await startWineDesktop();
  const program = await bundleForWindows(
    join(import.meta.dirname, 'programs/read-own-windows.ts'),
    wine.folder,
  );
  report = JSON.parse(await wine.run(windowsNode, program));
}, 120_000);
afterAll(() => wine?.stop());

const named = (name) => report.elements.find((element) => element.name === name);

test('lists controls under their AT-SPI roles, without the title bar, dialogs or rows out of view', () => {
  expect(report.elements.map(({ role, name }) => `${role}: ${name}`)).toEqual([
    'panel: Details',
    'text: Customer',
    'password text: PIN',
    'check box: Urgent',
    'text: Notes',
    'list: Lines',
    'list item: Near',
    'label: Near total',
  ]);
  expect(report.fetched).toEqual(['Orders', 'Details', 'Lines', 'Near']);
});

test('reads values, labels, states and places, and never a password', () => {
  expect(named('Customer')).toMatchObject({
    label: 'Customer:',
    value: 'Ada',
    states: ['enabled', 'editable'],
    bounds: { x: 100, y: 40, width: 200, height: 20 },
    ancestry: [{ role: 'panel', name: 'Details' }],
  });
  expect(named('Urgent').states).toEqual(['checked']);
  expect(named('Near').states).toContain('selected');
  expect(JSON.stringify(report)).not.toContain('hunter2');
});

test('describes a control alike by point, by focus and in the list', () => {
  expect(report.at).toEqual(named('Customer'));
  expect(report.focused).toEqual(named('Notes'));
  expect(report.focused).toMatchObject({ value: 'one\ntwo', selection: { start: 4, end: 6 } });
});

test('refreshes a control for as long as it exists', () => {
  expect(report.changed).toEqual({ ...named('Customer'), value: 'Grace' });
  expect(report.gone).toBeNull();
});

test('calls only the methods that it means to, and gives back every reference', () => {
  expect(report.faults).toEqual([]);
  expect(report.leaked).toBe(0);
});

test('reads a classic menu bar where UI Automation has nothing', () => {
  expect(report.menuBar).toMatchObject([
    { role: 'menu', name: 'File', states: ['enabled'] },
    { role: 'menu item', name: 'Save & close', states: [] },
  ]);
});
