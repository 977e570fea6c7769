import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import writeExcelFile from 'write-excel-file/node';
import { readCheckedRows } from '../../activities/batch/checked-rows.ts';

const folder = mkdtempSync(join(tmpdir(), 'reprise-rows-'));
afterAll(() => rmSync(folder, { recursive: true }));

const invoice = {
  name: 'invoice',
  parameters: {
    customer: { type: 'text' },
    note: { type: 'text', default: 'none' },
    lines: { type: 'list', fields: ['part', 'count'] },
  },
  transitions: [{ action: { kind: 'type', text: '${lines.part}', multiline: false } }],
};

function read(contents: string | Buffer, options = {}, pack: object = invoice) {
  const file = join(folder, typeof contents === 'string' ? 'rows.csv' : 'rows.xlsx');
  writeFileSync(file, contents);
  return readCheckedRows(pack, { file, reading: {}, ...options });
}

test('rows that share a cell become one run with a list, wherever they stand', async () => {
  const { rows, key } = await read('No,Customer,Part,Count\n1,Ada,Bolt,4\n2,Bob,Pin,01\n1,Ada,Nut,8\n', {
    groupBy: 'no',
    key: 'no',
  });
  expect(
    rows.map(({ number, grouped, values }) => [number, grouped.map((row) => row.number), values]),
  ).toEqual([
    [
      2,
      [4],
      { customer: 'Ada', note: 'none', lines: '[{"part":"Bolt","count":"4"},{"part":"Nut","count":"8"}]' },
    ],
    [3, [], { customer: 'Bob', note: 'none', lines: '[{"part":"Pin","count":"01"}]' }],
  ]);
  expect(key).toEqual({ column: 'no' });
});

test("a group's problems are given by the row that has them", async () => {
  const rows = 'No,Customer,Part,Count\n1,Ada,Bolt,4\n1,Bob,Nut,8\n1,Ada,"P\tin",1\n,Ada,Pin,1\n1,Ada,Cog,\n';
  await expect(read(rows, { groupBy: 'no' })).rejects.toThrow(
    /Row 3: .*another "customer".*\n.*Row 4: "lines.part" holds a line break or tab.*\n.*Row 5: "No" is empty.*\n.*Row 6: "count" is empty[^\n]*$/,
  );
  await expect(read(rows, { groupBy: 'no' }, { ...invoice, parameters: {} })).rejects.toThrow(/has none/);
});

test('a date parameter gets the day of a date cell, and a text parameter what the cell shows', async () => {
  const day = { type: Date, value: new Date(Date.UTC(2031, 1, 3)), format: 'dd/mm/yyyy' };
  const book = await writeExcelFile([
    [{ value: 'due' }, { value: 'shown' }],
    [day, day],
  ]).toBuffer();
  const pack = { parameters: { due: { type: 'date' }, shown: { type: 'text' } }, transitions: [] };
  expect((await read(book, {}, pack)).rows[0].values).toEqual({ due: '2031-02-03', shown: '03/02/2031' });
  await expect(read('due,shown\n03/02/2031,x\n', {}, pack)).rejects.toThrow(/Row 2: .*YYYY-MM-DD/);
});
