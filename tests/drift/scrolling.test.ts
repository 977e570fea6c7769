import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import sharp from 'sharp';
import { decodePng } from '../../targets/perception/pixels.ts';
import { changesBeyondFocus } from '../../targets/perception/restless.ts';
import { hasMoved, ListMap } from '../../targets/steps/list-map.ts';

const pitch = 20;
const rowAt = (key, y) => ({ key, area: { x: 10, y, width: 40 + key.length, height: 12 } });

/** Ten rows, between a heading and two labels that do not scroll. */
const viewOf = (names, first) => [
  rowAt('heading', 0),
  ...names.slice(first, first + 10).map((name, index) => rowAt(name, (index + 1) * pitch)),
  rowAt('label', 11 * pitch),
  rowAt('other label', 12 * pitch),
];

const names = Array.from({ length: 200 }, (_, index) => `name ${index}`);

test('a list is followed through any turns that leave two rows in view, twins or not', async () => {
  const turns = fc.array(fc.integer({ min: 1, max: 8 }), { maxLength: 20 });
  await fc.assert(
    fc.property(turns, fc.nat(199), fc.nat(199), (steps, original, twin) => {
      const [map, list] = [new ListMap(), names.with(twin, names[original])];
      let first = 0;
      map.add(viewOf(list, 0), 0);
      for (const step of steps) {
        const [before, rows] = [viewOf(list, first), viewOf(list, (first += step))];
        expect([hasMoved(before, rows), map.offsetOf(before, rows, 2)]).toEqual([true, first * pitch]);
        map.add(rows, first * pitch);
      }
    }),
    { seed: 1 },
  );
});

test('a turn that skips rows is noticed, even if a twin comes into view', () => {
  const [map, list] = [new ListMap(), names.with(15, names[3])];
  map.add(viewOf(list, 0), 0);
  expect(map.offsetOf(viewOf(list, 0), viewOf(list, 11), 2)).toBeUndefined();
});

test('a row that is redrawn under the pointer has not moved', () => {
  expect(hasMoved(viewOf(names, 0), viewOf(names.with(4, 'NAME 4').with(5, 'NAME 5'), 0))).toBe(false);
});

/** Three fields so close together that their rings make one change. */
async function formWith(ring, text) {
  const fields = [20, 60, 100].map(
    (y) =>
      `<rect x="20" y="${y}" width="170" height="34" rx="5" fill="white" stroke="${ring}" stroke-width="2"/>`,
  );
  const words = `<text x="30" y="82" font-size="14" font-family="sans-serif">${text}</text>`;
  const svg = `<svg width="300" height="200"><rect width="300" height="200" fill="#f4f4f4"/>${fields.join('')}${words}</svg>`;
  return decodePng(await sharp(Buffer.from(svg)).png().toBuffer());
}

test('focus rings that fade side by side are no effect, and a field that is emptied among them is', async () => {
  const before = await formWith('#3584e4', 'INV-7227');
  expect(changesBeyondFocus(before, await formWith('#cdc7c2', 'INV-7227'))).toEqual([]);
  expect(changesBeyondFocus(before, await formWith('#cdc7c2', ''))).toHaveLength(1);
});
