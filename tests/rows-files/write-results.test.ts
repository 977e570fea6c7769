import { readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { unzipSync } from 'fflate';
import { readRows } from '../../activities/batch/files/read-rows.ts';
import { checkResultsPath, writeResults } from '../../activities/batch/files/write-results.ts';
import { folderWith } from '../verify/support.ts';

const resultOf = (...cells) => ({ cells, outcome: 'verified', reason: 'Fine.', runId: 'run-1', outputs: {} });

test('repeats the input and adds the outcome, reason, run id and outputs, privately', async () => {
  const path = join(folderWith(), 'out.csv');
  const rows = [
    { ...resultOf('007', 'late'), outputs: { number: 'N-1' } },
    { ...resultOf('-1.5'), runId: undefined },
  ];
  expect(await writeResults(path, ['id', 'reason'], rows)).toBe(path);
  expect(readFileSync(path, 'utf8')).toBe(
    'id,reason (input),outcome,reason,run_id,number\r\n007,late,verified,Fine.,run-1,N-1\r\n-1.5,,verified,Fine.,,\r\n',
  );
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test.each(['=1+1', '+A1', '-2+3', '@SUM(A1)', ' =1', '=1\n+2'])(
  '%j does not become a formula',
  async (text) => {
    const folder = folderWith();
    for (const name of ['out.csv', 'out.xlsx'])
      await writeResults(join(folder, name), [text], [resultOf(text)]);
    expect(readFileSync(join(folder, 'out.csv'), 'utf8').split(`'${text}`)).toHaveLength(3);
    const sheet = Buffer.from(
      unzipSync(readFileSync(join(folder, 'out.xlsx')))['xl/worksheets/sheet1.xml'],
    ).toString();
    expect(sheet.match(/<c /g)).toHaveLength(sheet.match(/t="s"/g).length);
    expect(sheet).not.toContain('<f>');
  },
);

test.each(['csv', 'tsv', 'xlsx'])('any text comes back from a %s file as it was', async (extension) => {
  const folder = folderWith();
  const unit = fc.constantFrom(
    'a',
    'é',
    '😀',
    '0',
    ' ',
    '\n',
    '\t',
    ',',
    ';',
    '"',
    "'",
    '=',
    '-',
    '<',
    '&',
    '_x0041_',
    '__proto__',
  );
  const text = fc.string({ unit, maxLength: 6 }).map((cell) => cell.replace(/^ +| +$/g, ''));
  const property = fc.asyncProperty(
    fc.array(fc.tuple(text, text), { minLength: 1, maxLength: 30, size: 'max' }),
    async (table) => {
      const path = await writeResults(
        join(folder, `out.${extension}`),
        ['a', 'b'],
        table.map((cells) => resultOf(...cells)),
      );
      const { rows, problems } = await readRows(path, { required: ['a', 'b'] });
      expect([rows.map(({ values }) => [values.a, values.b]), problems]).toEqual([table, []]);
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 40 });
  expect(readdirSync(folder)).toEqual([`out.${extension}`]);
});

test('clears away the copy that was written while the file was open', async () => {
  const folder = folderWith({ 'out.csv': 'old', 'out (while open).csv': 'newer' });
  await writeResults(join(folder, 'out.csv'), ['id'], [resultOf('1')]);
  expect(readdirSync(folder)).toEqual(['out.csv']);
});

test.each([
  ['link.csv', /it is the rows file/],
  ['out.pdf', /End its name in/],
  ['missing/out.csv', /folder is missing/],
  ['rows.csv/out.csv', /folder is missing/],
])('refuses %s before the batch starts', async (name, cause) => {
  const folder = folderWith({ 'rows.csv': 'id\n1' });
  symlinkSync('rows.csv', join(folder, 'link.csv'));
  await expect(checkResultsPath(join(folder, name), join(folder, 'rows.csv'))).rejects.toThrow(cause);
});
