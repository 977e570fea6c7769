import {
  areaOf,
  centreOf,
  contains,
  grow,
  intersection,
  type Point,
  type Rect,
} from '../../artifacts-schema/geometry.ts';
import { boxAround, dotAt, spreadFrom } from './anchors.ts';
import { paint } from './changes.ts';
import { drawingOf } from './marks.ts';
import { bottomOf, rightOf } from './phrases.ts';
import { boundsOf, clip, packed, type Pixels } from './pixels.ts';

const caretWidth = 3;
const widestCorner = 12;
const widestField = 900;

function colourAt({ width, data }: Pixels, x: number, y: number): number {
  const index = (y * width + x) * 4;
  return ((data[index] ?? 0) << 16) | ((data[index + 1] ?? 0) << 8) | (data[index + 2] ?? 0);
}

/** The stretch of one colour around a point, which inside an empty field is the field. A caret does not end it. */
export function blankAround(frame: Pixels, point: Point): Rect {
  const colour = colourAt(frame, point.x, point.y);
  const plain = (x: number, y: number) =>
    contains(boundsOf(frame), { x, y }) && colourAt(frame, x, y) === colour;
  const box = spreadFrom(
    point,
    ({ x, y }, span) =>
      plain(x, y) || (span !== undefined && (plain(x, span.y) || plain(x, bottomOf(span) - 1))),
  );
  const isCorner = (x: number) => plain(x, point.y) && !(plain(x, box.y) && plain(x, bottomOf(box) - 1));
  const rounding = (from: number, step: number) => {
    let columns = 0;
    while (columns < widestCorner && isCorner(from + step * columns)) columns++;
    return columns % widestCorner;
  };
  const [left, right] = [rounding(box.x, 1), rounding(rightOf(box) - 1, -1)];
  return withoutRagged(frame, { ...box, x: box.x + left, width: box.width - left - right });
}

/** A border may be a pixel thicker along part of its length, as under a tab. */
function withoutRagged(frame: Pixels, box: Rect): Rect {
  const inner = { ...box, y: box.y + 1, height: box.height - 2 };
  return inner.height > 0 && !isBlank(frame, box) && isBlank(frame, inner) ? inner : box;
}

const leastSheetShare = 0.3;

/** The blank area at the middle of a window, if it takes up much of it. */
export function sheetIn(frame: Pixels): Rect | undefined {
  const sheet = blankAround(frame, centreOf(boundsOf(frame)));
  const isLarge = areaOf(sheet) >= leastSheetShare * areaOf(boundsOf(frame));
  const isFramed = areaOf(sheet) < areaOf(boundsOf(frame));
  return isLarge && isFramed && isBlank(frame, sheet) ? sheet : undefined;
}

/** The inside of the one-line field at a point, whatever it holds. */
export function fieldAround(frame: Pixels, point: Point): Rect {
  const box = boxAround(
    drawingOf(frame, clip(frame, grow(dotAt(point), widestField)) ?? boundsOf(frame)),
    point,
  );
  // Rounded corners reach into the box.
  const inset = Math.max(2, box.height >> 3);
  return {
    x: box.x + (inset >> 1),
    y: box.y + inset,
    width: box.width - inset,
    height: box.height - 2 * inset,
  };
}

/** How many columns of an area are not of one colour, counted up to just past a caret's width. */
function markedColumns(frame: Pixels, area: Rect): number {
  const box = intersection(boundsOf(frame), area);
  if (!box) return 0;
  const colour = colourAt(frame, box.x + box.width - 1, box.y + Math.floor(box.height / 2));
  let marked = 0;
  for (let x = box.x; x < box.x + box.width && marked <= caretWidth; x++) {
    let y = box.y;
    while (y < box.y + box.height && colourAt(frame, x, y) === colour) y++;
    if (y < box.y + box.height) marked++;
  }
  return marked;
}

/** Whether an area shows one colour and at most a caret. */
export const isBlank = (frame: Pixels, area: Rect): boolean => markedColumns(frame, area) <= caretWidth;

/** The frame with a field's caret painted out, if it has one: a bar or two of one colour, taller than any glyph. */
export function withoutCaret(frame: Pixels, area: Rect): Pixels | undefined {
  const box = intersection(boundsOf(frame), area);
  if (!box) return undefined;
  const [middle, reach] = [Math.floor(centreOf(box).y), Math.floor(box.height * 0.35)];
  const paperAt = { x: rightOf(box) - 1, y: middle };
  const rows = Array.from({ length: 2 * reach + 1 }, (_, row) => middle - reach + row);
  const isBar = (x: number) =>
    colourAt(frame, x, middle) !== colourAt(frame, paperAt.x, middle) &&
    rows.every((y) => colourAt(frame, x, y) === colourAt(frame, x, middle));
  const bars = Array.from({ length: box.width }, (_, column) => box.x + column).filter(isBar);
  const [first = 0] = bars;
  if (bars.length === 0 || bars.some((x) => x - first >= caretWidth)) return undefined;
  const paper = packed(frame)[paperAt.y * frame.width + paperAt.x] ?? 0;
  return paint(frame, [{ ...box, x: first, width: bars.length }], paper);
}

/** Whether an area shows a caret and nothing else. A rounded corner leaves no mark at half height. */
export const showsOnlyACaret = (frame: Pixels, area: Rect): boolean =>
  isBlank(frame, area) && markedColumns(frame, { ...area, y: centreOf(area).y, height: 1 }) > 0;
