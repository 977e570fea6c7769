import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { bindValues } from '../../activities/compile/binding.ts';
import { patternOf, valuesOnly } from '../../activities/verify/text-patterns.ts';
import { compareFiles } from '../../artifacts-schema/comparison/files.ts';
import { pair } from '../../artifacts-schema/comparison/pairing.ts';
import { fitsText, sameValue } from '../../artifacts-schema/comparison/values.ts';
import { difference, pick } from '../../targets/verify/difference.ts';

test.each([
  ['12.50', 12.5, true],
  ['12,50', 12.5, true],
  ['1,234.50', 1234.5, true],
  ['1.234,50 €', 1234.5, true],
  ['12.5', '12.50', true],
  ['1,234', 1.234, false],
  ['007', '7', false],
  ['7', '007', false],
  ['', 0, false],
  ['1e3', 1000, false],
  ['-5', 5, false],
  ['12345678901234567891', 12_345_678_901_234_567_000, false],
])('typed %j, stored %j: the same is %s', (typed, cell, same) => {
  expect(sameValue(typed, cell)).toBe(same);
});

test('a derived pattern fits the text that it came from', async () => {
  const pieces = [
    'Acme',
    'ACME',
    '12.50',
    '12.5',
    '1',
    '7',
    '2027-01-02',
    'Sat Jan  2 10:11:12',
    '3:04 PM',
    'deadbeef01',
  ];
  const unit = fc.constantFrom(...pieces, ' ', '\n', '-', '.', ',', ':', '$', '{', '}', '${*}', 'x');
  const values = { who: 'Acme', price: '12.50', qty: '1', day: '2027-01-02' };
  const property = fc.property(fc.string({ unit, maxLength: 8 }), (text) => {
    const pattern = patternOf(text, { values, bind: (part) => bindValues(part, values, () => undefined) });
    expect([pattern, fitsText(pattern, values, text)]).toEqual([pattern, true]);
    expect([pattern, fitsText(valuesOnly(pattern), values, text)]).toEqual([pattern, true]);
  });
  await fc.assert(property, { seed: 11, numRuns: 5000 });
});

test('a difference accounts for every item, and for none on both sides', async () => {
  const list = fc.array(fc.nat(4));
  const property = fc.property(list, list, (before, after) => {
    const { lost, gained } = difference(before, after);
    const [went, came] = [pick(before, lost), pick(after, gained)];
    expect([...before, ...came].toSorted((a, b) => a - b)).toEqual(
      [...after, ...went].toSorted((a, b) => a - b),
    );
    expect(went.filter((item) => came.includes(item))).toEqual([]);
  });
  await fc.assert(property, { seed: 5 });
});

test('pairing finds a way whenever there is one', async () => {
  const property = fc.property(fc.array(fc.tuple(fc.nat(9), fc.nat(9))), (pairs) => {
    const limits = pairs.map(([item, slack]) => item + slack);
    const items = pairs.map(([item]) => item).toReversed();
    expect(pair(limits, items, (limit, item) => item <= limit)).toEqual({ missing: [], extra: [] });
  });
  await fc.assert(property, { seed: 5 });
});

test('Windows paths match with either slash and in any case', () => {
  const verifier = { kind: 'file', path: 'C:\\Notes\\', files: [{ change: 'written', name: '${name}' }] };
  const seen = [{ path: 'C:/Notes/sub/A.txt', change: 'written', contentFault: () => undefined }];
  for (const name of ['sub\\a.txt', 'c:\\notes\\sub\\a.txt']) {
    expect(compareFiles(verifier, { values: { name }, conceal: String }, seen).verdict).toBe('confirmed');
  }
});
