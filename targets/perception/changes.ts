import { grow, intersection, union, type Rect } from '../../artifacts-schema/geometry.ts';
import { boundsOf, clip, packed, type Pixels } from './pixels.ts';

/** Changes this close together are one area: a little more than the space between two words. */
const clusterGap = 10;
const opaqueBlack = 0xff000000;

/** Where two frames differ, outside `ignore`. A blinking caret is no change. */
export const changedAreas = (before: Pixels, after: Pixels, ignore: Rect[] = []): Rect[] =>
  differingAreas(before, after, ignore).filter((area) => !isCaretShaped(area));

/** As `changedAreas`, carets included. */
export function differingAreas(before: Pixels, after: Pixels, ignore: Rect[] = []): Rect[] {
  if (before === after) return [];
  if (before.width !== after.width || before.height !== after.height) return [boundsOf(after)];
  const [old, current] = [packed(before), packed(after)];
  const finished: Rect[] = [];
  let open: Rect[] = [];
  for (let y = 0; y < after.height; y++) {
    if (Buffer.compare(rowOf(before, y), rowOf(after, y)) === 0) continue;
    const isAbove = (area: Rect) => area.y + area.height + clusterGap <= y;
    finished.push(...open.filter(isAbove));
    const ignored = ignore.filter((area) => area.y <= y && y < area.y + area.height);
    const runs = changedRuns(old, current, { y, width: after.width }, ignored);
    open = runs.reduce(
      absorb,
      open.filter((area) => !isAbove(area)),
    );
  }
  return [...finished, ...open].reduce(absorb, []);
}

/** A copy with `areas` painted black. */
export const blackOut = (pixels: Pixels, areas: Rect[]): Pixels => paint(pixels, areas, opaqueBlack);

export function paint(pixels: Pixels, areas: Rect[], colour: number): Pixels {
  const copy = { ...pixels, data: new Uint8Array(pixels.data) };
  const colours = packed(copy);
  for (const { x, y, width, height } of areas.flatMap((area) => clip(pixels, area) ?? [])) {
    for (let row = y; row < y + height; row++) {
      colours.fill(colour, row * pixels.width + x, row * pixels.width + x + width);
    }
  }
  return copy;
}

export const isCaretShaped = ({ width, height }: Rect): boolean =>
  height >= 9 && height <= 80 && width <= Math.max(2, height / 8);

const rowOf = ({ data, width }: Pixels, y: number) => data.subarray(y * width * 4, (y + 1) * width * 4);

function changedRuns(
  old: Int32Array,
  current: Int32Array,
  row: { y: number; width: number },
  ignored: Rect[],
) {
  const runs: Rect[] = [];
  const start = row.y * row.width;
  let run: Rect | undefined;
  for (let x = 0; x < row.width; x++) {
    if (old[start + x] === current[start + x] || spansColumn(ignored, x)) continue;
    if (run && x - run.x - run.width < clusterGap) run.width = x - run.x + 1;
    else runs.push((run = { x, y: row.y, width: 1, height: 1 }));
  }
  return runs;
}

function spansColumn(areas: Rect[], x: number): boolean {
  for (const area of areas) if (area.x <= x && x < area.x + area.width) return true;
  return false;
}

function absorb(areas: Rect[], added: Rect): Rect[] {
  const reach = grow(added, clusterGap);
  const near = areas.filter((area) => intersection(area, reach));
  if (near.length === 0) return [...areas, added];
  return absorb(
    areas.filter((area) => !near.includes(area)),
    near.reduce(union, added),
  );
}
