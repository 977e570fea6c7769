import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { contains, intersection } from '../../artifacts-schema/geometry.ts';
import { blackOut, changedAreas } from '../../targets/perception/changes.ts';
import { choosePicture } from '../../targets/perception/choose-picture.ts';
import { findPicture } from '../../targets/perception/find-picture.ts';
import { boundsOf, crop, packed } from '../../targets/perception/pixels.ts';

const seeded = { seed: 4, numRuns: 40 };
const white = (width = 120, height = 80) => ({
  width,
  height,
  data: new Uint8Array(width * height * 4).fill(255),
});
const between = (min, max) => fc.integer({ min, max });
const rects = (smallest, largest) =>
  fc.record({
    x: between(-10, 110),
    y: between(-10, 70),
    width: between(smallest, largest),
    height: between(smallest, largest),
  });
const blackPoints = (pixels) =>
  [...packed(pixels).keys()]
    .filter((i) => pixels.data[i * 4] === 0)
    .map((i) => ({ x: i % pixels.width, y: Math.floor(i / pixels.width) }));

test('every changed pixel is in exactly one changed area', async () => {
  const inside = rects(5, 30).filter(({ x, y }) => x >= 0 && y >= 0);
  await fc.assert(
    fc.property(fc.array(inside, { maxLength: 6 }), (painted) => {
      const after = blackOut(white(), painted);
      const areas = changedAreas(white(), after);
      expect(
        blackPoints(after).filter((point) => areas.filter((area) => contains(area, point)).length !== 1),
      ).toEqual([]);
      expect(areas.every((area) => painted.some((rect) => intersection(rect, area)))).toBe(true);
    }),
    seeded,
  );
});

test('changes within ignored areas are left out', async () => {
  await fc.assert(
    fc.property(fc.array(rects(1, 30), { maxLength: 4 }), (painted) => {
      expect(changedAreas(white(), blackOut(white(), painted), painted)).toEqual([]);
    }),
    seeded,
  );
});

test('a caret is no change, and a full stop is', () => {
  const stop = { x: 60, y: 20, width: 2, height: 2 };
  expect(changedAreas(white(), blackOut(white(), [{ x: 9, y: 9, width: 2, height: 16 }, stop]))).toEqual([
    stop,
  ]);
});

test('frames of different sizes are wholly changed', () => {
  expect(changedAreas(white(), white(90, 50))).toEqual([{ x: 0, y: 0, width: 90, height: 50 }]);
});

test('blacking out paints just the areas, on a copy, whatever the alignment of the bytes', async () => {
  await fc.assert(
    fc.property(rects(1, 40), between(0, 3), (area, offset) => {
      const original = { ...white(), data: Buffer.alloc(120 * 80 * 4 + offset, 255).subarray(offset) };
      const visible = intersection(area, boundsOf(original));
      const points = blackPoints(blackOut(original, [area]));
      expect(points).toHaveLength(visible ? visible.width * visible.height : 0);
      expect(points.every((point) => contains(area, point))).toBe(true);
      expect(blackPoints(original)).toEqual([]);
    }),
    seeded,
  );
});

test('a chosen picture is found once, with its point on the click', async () => {
  let chosen = 0;
  await fc.assert(
    fc.asyncProperty(
      fc.array(rects(2, 14), { minLength: 4, maxLength: 12 }),
      between(0, 119),
      between(0, 79),
      async (shapes, x, y) => {
        const frame = blackOut(white(), shapes);
        const picture = choosePicture({ at: frame, earlier: [] }, { x, y }, []);
        if (!picture) return;
        chosen++;
        const places = await findPicture(frame, picture.pixels);
        expect(places.map((place) => [place.x + picture.point.x, place.y + picture.point.y])).toEqual([
          [x, y],
        ]);
      },
    ),
    seeded,
  );
  expect(chosen).toBeGreaterThan(10);
});

test('a lamp of another colour is another lamp', async () => {
  const lamp = (colour) => {
    const frame = blackOut(white(), [{ x: 30, y: 30, width: 12, height: 12 }]);
    for (const { x, y } of blackPoints(frame)) frame.data.set(colour, (y * frame.width + x) * 4);
    return frame;
  };
  const picture = crop(lamp([220, 40, 40]), { x: 22, y: 22, width: 28, height: 28 });
  expect(await findPicture(lamp([230, 50, 50]), picture)).toHaveLength(1);
  expect(await findPicture(lamp([20, 150, 20]), picture)).toEqual([]);
});

test('a blank picture, or one larger than the frame, is found nowhere', async () => {
  const marked = blackOut(white(), [{ x: 30, y: 30, width: 12, height: 12 }]);
  expect(await findPicture(marked, white(10, 10))).toEqual([]);
  expect(await findPicture(crop(marked, { x: 0, y: 0, width: 60, height: 60 }), marked)).toEqual([]);
});
