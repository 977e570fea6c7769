import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import sharp from 'sharp';
import { drawingOf } from '../../targets/perception/marks.ts';
import { pageOf } from '../../targets/perception/page.ts';
import { boundsOf, decodePng } from '../../targets/perception/pixels.ts';
import { digestOf } from '../../targets/perception/readings.ts';
import { redrawingOf } from '../../targets/perception/redrawing.ts';

const size = 'width="200" height="700"';
const label = (y, text) => `<text x="20" y="${y}" font-size="14" font-family="sans-serif">${text}</text>`;
const form = Array.from({ length: 20 }, (_, row) => label(20 + row * 33, `Row ${row}`)).join('');

async function windowWith(...shapes) {
  const svg = `<svg ${size}><rect ${size} fill="white"/>${form}${shapes.join('')}</svg>`;
  return decodePng(await sharp(Buffer.from(svg)).png().toBuffer());
}

const between = (min, max) => fc.integer({ min, max });
const shape = fc.oneof(
  between(0, 700).map((y) => label(y, 'Philip Ross, Leeds')),
  fc
    .tuple(between(0, 120), between(-20, 690), between(8, 300), between(0, 6))
    .map(
      ([x, y, height, radius]) =>
        `<rect x="${x}.5" y="${y}.5" width="70" height="${height}" rx="${radius}" fill="none" stroke="grey"/>`,
    ),
);

const contentOf = ({ drawing, texts }) => ({
  lines: Buffer.from(drawing.lines).toString('base64'),
  texts: texts.map((ink) => `${ink.area.x} ${ink.area.y} ${digestOf(ink)}`),
});

test('a window that is read again in part gives what reading all of it does', async () => {
  await fc.assert(
    fc.asyncProperty(shape, shape, fc.boolean(), async (kept, changed, isAdded) => {
      const frames = [await windowWith(kept), await windowWith(kept, changed)];
      const [before, after] = isAdded ? frames : frames.toReversed();
      pageOf(before);
      expect(contentOf(pageOf(after))).toEqual(contentOf(pageOf(after, boundsOf(after))));
    }),
    { seed: 4, numRuns: 25 },
  );
});

test('only the rows near a change are read again', async () => {
  const [before, after] = [await windowWith(), await windowWith(label(690, '12:00'))];
  const { bands } = redrawingOf(after, before, drawingOf(before, boundsOf(before)));
  expect(bands).toHaveLength(1);
  expect(bands[0].y).toBeGreaterThan(600);
});
