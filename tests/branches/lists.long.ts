import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { startInvoicing } from './invoice.ts';

let room, form, addLine, run, teach;
const [bolt, washer] = [
  { part: 'Bolt', count: '40' },
  { part: 'Washer', count: '55' },
];
const acid = (count: number) => ({
  part: `Acid no ${'x'.repeat(count)}`,
  count: `1${count}`,
  licence: `LIC${count}`,
});
const rowOf = ({ part, count, licence = '' }) => [part, Number(count), licence];

const demonstrate = (name: string, args: string[], lines: object[]) =>
  teach(name, args, { lines: JSON.stringify(lines) }, async () => {
    form.takeLog();
    for (const line of lines) await addLine(line);
    await form.click('Save');
    await form.logged(/save/);
  });

beforeAll(async () => {
  ({ room, form, addLine, run, teach } = await startInvoicing());
}, 120_000);
afterAll(() => room.stop());

test.each([
  ['its only item', 'only', [acid(1)]],
  ['its first item', 'first', [acid(1), bolt]],
  ['its last item', 'last', [bolt, acid(1)]],
])(
  'a branch that a list took at %s is open to every item, and each gives its own value',
  async (_, name, shown) => {
    await form.open();
    await demonstrate(name, [], [bolt, washer]);
    await demonstrate(name, ['--extend'], shown);
    for (const lines of [[acid(2), washer, acid(3), acid(4)], [bolt]])
      expect(await run(name, { lines: JSON.stringify(lines) })).toMatchObject({
        code: 0,
        written: lines.map(rowOf),
      });
  },
  180_000,
);

test('a file of rows needs no column for what only the branch uses', async () => {
  writeFileSync(join(room.reprise.folder, 'lines.csv'), 'Invoice,Part,Count\n17,Rod,4\n17,Hub,8\n');
  await room.reprise.ok(['batch', 'last', 'lines.csv', '--group-by', 'Invoice']);
  expect(form.rows('part, count').slice(-2)).toEqual([
    ['Rod', 4],
    ['Hub', 8],
  ]);
}, 90_000);
