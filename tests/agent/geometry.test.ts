import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import {
  centreOf,
  contains,
  fitWithin,
  intersection,
  offsetBy,
  project,
  relativeTo,
} from '../../artifacts-schema/geometry.ts';
import { chooseMonitor, desktopBounds, monitorOf } from '../../artifacts-schema/monitors.ts';

const seeded = { seed: 3, numRuns: 500 };
const coordinate = fc.integer({ min: -10_000, max: 10_000 });
const length = fc.integer({ min: 1, max: 10_000 });
const rect = fc.record({ x: coordinate, y: coordinate, width: length, height: length });
const rectAndPoint = rect.chain((area) =>
  fc.tuple(
    fc.constant(area),
    fc.record({
      x: fc.integer({ min: area.x, max: area.x + area.width - 1 }),
      y: fc.integer({ min: area.y, max: area.y + area.height - 1 }),
    }),
  ),
);

const monitor = (name, x, y, scale) => ({
  name,
  bounds: { x, y, width: 3840, height: 2160 },
  scale,
  primary: x === 0,
});
const wall = [
  monitor('DISPLAY1', 1946, -2160, 1.5),
  monitor('DISPLAY2', 5786, -2163, 1.25),
  monitor('DISPLAY3', 0, 0, 2),
  monitor('DISPLAY4', 3840, 0, 1),
];
const pictureOf = (area, maxEdge) => ({ x: 0, y: 0, ...fitWithin(area, maxEdge) });

test('finds the 9626×4323 desktop, and the point that a picture of its upper monitor means', () => {
  expect(desktopBounds(wall)).toEqual({ x: 0, y: -2163, width: 9626, height: 4323 });
  const { bounds } = chooseMonitor(wall, 'DISPLAY1');
  expect(fitWithin(bounds, 1280)).toEqual({ width: 1280, height: 720 });
  expect(project({ x: 640, y: 360 }, pictureOf(bounds, 1280), bounds)).toEqual({ x: 3866, y: -1080 });
});

test.each([
  [2, { x: 40, y: 255 }],
  [1.5, { x: 53, y: 340 }],
  [1.25, { x: 64, y: 408 }],
])('turns pixel (80, 510) into input units at scale %d', (scale, expected) => {
  const units = { x: 0, y: 0, width: 1280, height: 800 };
  expect(project({ x: 80, y: 510 }, { ...units, width: 1280 * scale, height: 800 * scale }, units)).toEqual(
    expected,
  );
});

test('keeps the origin of a monitor that lies to the left', () => {
  const left = { x: -1920, y: 0, width: 1920, height: 1080 };
  expect(offsetBy({ x: 663, y: 619 }, left)).toEqual({ x: -1257, y: 619 });
  expect(project({ x: 663, y: 619 }, pictureOf(left, 1920), left)).toEqual({ x: -1257, y: 619 });
});

test('a point within one area lands within the other, and one outside lands outside', async () => {
  await fc.assert(
    fc.property(rectAndPoint, rect, ([from, point], to) => {
      expect(contains(to, project(point, from, to))).toBe(true);
      expect(contains(to, project({ ...point, x: from.x - 1 }, from, to))).toBe(false);
      expect(contains(to, project({ ...point, y: from.y + from.height }, from, to))).toBe(false);
    }),
    seeded,
  );
});

test('a point comes back from a shrunken picture to within one pixel of that picture', async () => {
  await fc.assert(
    fc.property(rectAndPoint, length, ([area, point], maxEdge) => {
      const picture = pictureOf(area, maxEdge);
      expect(Math.max(picture.width, picture.height)).toBe(
        Math.min(maxEdge, Math.max(area.width, area.height)),
      );
      const error = relativeTo(point, project(project(point, area, picture), picture, area));
      expect(Math.abs(error.x)).toBeLessThanOrEqual(Math.ceil(area.width / picture.width));
      expect(Math.abs(error.y)).toBeLessThanOrEqual(Math.ceil(area.height / picture.height));
    }),
    seeded,
  );
});

test('an intersection holds just the points that both areas hold', async () => {
  await fc.assert(
    fc.property(rectAndPoint, rect, ([a, point], b) => {
      const shared = intersection(a, b);
      expect(shared !== undefined && contains(shared, point)).toBe(contains(b, point));
    }),
    seeded,
  );
});

test('a window belongs to the monitor that shows most of it, or to none', () => {
  for (const each of wall)
    expect(monitorOf(wall, { ...centreOf(each.bounds), width: 9, height: 9 })).toBe(each);
  expect(monitorOf(wall, { x: 2000, y: -300, width: 400, height: 400 })?.name).toBe('DISPLAY1');
  expect(monitorOf(wall, { x: 2000, y: -100, width: 400, height: 400 })?.name).toBe('DISPLAY3');
  expect(monitorOf(wall, { x: 0, y: -2000, width: 400, height: 400 })).toBeUndefined();
});

test('chooses a monitor by name, number or as the primary, and lists them when it cannot', () => {
  expect(['DISPLAY4', '2', 'primary'].map((choice) => chooseMonitor(wall, choice).name)).toEqual([
    'DISPLAY4',
    'DISPLAY2',
    'DISPLAY3',
  ]);
  expect(() => chooseMonitor(wall, '5')).toThrow(/no monitor "5".*1 \(DISPLAY1\)/);
});
