import { expect, test } from '@jest/globals';
import { describeElement } from '../../activities/compile/element-target.ts';
import { Parameters } from '../../activities/compile/parameters.ts';
import { Questions } from '../../activities/compile/questions.ts';
import { wilson } from '../../scripts/bench/figure.ts';
import { scoreOf } from '../../scripts/drift/course.ts';
import { matching } from '../../targets/perception/element-evidence.ts';

const ancestry = ['table row', 'table'].map((role) => ({ role, name: '' }));

/** A web page's table, with an Open button at the end of each row. */
const tableOf = (rows: string[][]) =>
  rows.flatMap((cells, row) =>
    [...cells, 'Open'].map((name, column) => ({
      handle: `${row},${column}`,
      role: column === cells.length ? 'push button' : 'static',
      name,
      states: [],
      bounds: { x: column * 200, y: row * 20, width: 190, height: 21 },
      ancestry,
    })),
  );

const rowsOpened = (evidence, values, tree) =>
  matching(evidence, values, tree, tree).map(({ handle }) => Number(handle.split(',')[0]));

test.each([
  ['Phil Ross', 'Philip Ross'],
  ['John Webb', 'Joan Webb'],
  ['Neil Stone', 'Neil Stone Jr'],
  ['A01234', 'AO1234'],
  ['K1l7', 'Kl17'],
  ['Standing order for the northern depot 17', 'Standing order for the northern depot 71'],
  ['Al', 'Ask Al about it'],
])('the row of %s is never that of %s', (wanted, other) => {
  const evidence = { role: 'push button', name: 'Open', row: '${who}' };
  expect(rowsOpened(evidence, { who: wanted }, tableOf([[other], [wanted], [other]]))).toEqual([1]);
  expect(rowsOpened(evidence, { who: wanted }, tableOf([[other]]))).toEqual([]);
});

test('a button that no parameter names is known by the name in its row, not by its number or neighbour', () => {
  const tree = tableOf([
    ['1', 'Jane Sample', 'High'],
    ['2', 'Alex Case', 'Low'],
  ]);
  const noParameters = new Parameters({ parameters: {}, optional: [], secrets: [] }, new Questions({}));
  const { evidence } = describeElement(tree[3], tree, noParameters);
  const newcomer = ['1', 'Taylor Twin', 'High'];
  expect(rowsOpened(evidence, {}, tableOf([newcomer, ['2', 'Jane Sample', 'High']]))).toEqual([1]);
  expect(rowsOpened(evidence, {}, tableOf([newcomer]))).toEqual([]);
});

test('the benchmark counts a wrong write and an empty success as wrong', () => {
  expect([scoreOf('other', false), scoreOf('nothing', true), scoreOf('wanted', true, false)]).toEqual(
    Array(3).fill('wrong'),
  );
  expect([scoreOf('wanted', true), scoreOf('wanted', false)]).toEqual(['right', 'halted']);
  expect(wilson(81, 263).map((end) => end.toFixed(1))).toEqual(['25.5', '36.6']);
});
