import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { matchEarlier } from '../../activities/batch/earlier-entries.ts';

const rowsOf = (table: string, items: string[], extra = (_index: number) => ({})) =>
  items.map((item, index) => ({
    values: { item },
    source: { table, number: index + 2, cells: { item, ...extra(index) } },
  }));

const entered = (rows, state = 'entered') =>
  rows.map(({ values, source }) => ({ state, values, row: source, outputs: {}, at: '' }));
const single = (values) => ({ state: 'entered', values, outputs: {}, at: '' });

const verdicts = (rows, entries, key?) =>
  matchEarlier(rows, rows[0]?.source.table, entries, key).map((match) =>
    match ? (match.ambiguous ? 'ask' : match.entry.state) : 'new',
  );

const items = fc.array(fc.constantFrom('a', 'b', 'c', '__proto__'), { maxLength: 12 });

test('the same table goes on exactly where it stopped, identical rows included', async () => {
  await fc.assert(
    fc.property(items, fc.nat(12), (list, done) => {
      const rows = rowsOf('monday', list);
      expect(verdicts(rows, entered(rows.slice(0, done)))).toEqual(
        list.map((_, at) => (at < done ? 'entered' : 'new')),
      );
    }),
    { seed: 5 },
  );
});

test('each row from another table raises one question at most, and none is skipped unasked', async () => {
  await fc.assert(
    fc.property(items, items, (earlier, later) => {
      const count = (list: string[], item: string) => list.filter((other) => other === item).length;
      const expected = later.map((item, at) =>
        count(later.slice(0, at), item) < count(earlier, item) ? 'ask' : 'new',
      );
      expect(verdicts(rowsOf('tuesday', later), entered(rowsOf('monday', earlier)))).toEqual(expected);
    }),
    { seed: 5 },
  );
});

test('a single run counts once, and only a doubt if it had fewer parameters', () => {
  expect(verdicts(rowsOf('t', ['a', 'a']), [single({ item: 'a' })])).toEqual(['entered', 'new']);
  const [row] = rowsOf('t', ['a']);
  expect(verdicts([{ ...row, values: { item: 'a', size: '1' } }], [single({ item: 'a' })])).toEqual(['ask']);
});

test('a key decides across tables, by its column or by the parameter that it fills', () => {
  const monday = entered(rowsOf('monday', ['a', 'b'], (index) => ({ id: `${index}` })));
  const tuesday = rowsOf('tuesday', ['changed', 'a'], (index) => ({ id: ` ${index + 1}` }));
  expect(verdicts(tuesday, monday, { column: 'id' })).toEqual(['entered', 'new']);
  expect(
    verdicts(rowsOf('t', ['a', 'b']), [single({ item: 'b' })], { column: 'item', parameter: 'item' }),
  ).toEqual(['new', 'entered']);
});

test('a renamed parameter does not hide an overlap', () => {
  const renamed = rowsOf('tuesday', ['a']).map((row) => ({ ...row, values: { article: 'a' } }));
  expect(verdicts(renamed, entered(rowsOf('monday', ['a'])))).toEqual(['ask']);
});

test('a doubt outranks an entry that is sure', () => {
  const rows = rowsOf('monday', ['a']);
  const entries = [...entered(rows, 'uncertain'), ...entered(rows)];
  expect(verdicts(rows, entries)).toEqual(['uncertain']);
  expect(verdicts(rowsOf('tuesday', ['a']), entries)).toEqual(['uncertain']);
});
