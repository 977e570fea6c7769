import { areaOf, centreOf, contains, grow, type Point, type Rect } from '../../artifacts-schema/geometry.ts';
import { Line } from './lines.ts';
import { indexIn, type Drawing } from './marks.ts';
import { bottomOf, gapAcross, gapDown, rightOf } from './phrases.ts';

/** Anything taller is a canvas, a list or a panel. */
const tallestField = 72;
const mostNeighbours = 8;

export const dotAt = (point: Point): Rect => ({ ...point, width: 1, height: 1 });

/** How far one can go from a point while `isOpen`: first up and down, then left and right along that span. */
export function spreadFrom(point: Point, isOpen: (at: Point, span?: Rect) => boolean): Rect {
  const reach = (dx: number, dy: number, span?: Rect) => {
    let steps = 0;
    while (isOpen({ x: point.x + dx * (steps + 1), y: point.y + dy * (steps + 1) }, span)) steps++;
    return steps;
  };
  const up = reach(0, -1);
  const span = { x: point.x, y: point.y - up, width: 1, height: up + reach(0, 1) + 1 };
  const left = reach(-1, 0, span);
  return { ...span, x: point.x - left, width: left + reach(1, 0, span) + 1 };
}

/** The box around a point: as far as one can go from it each way without crossing a border. */
export function boxAround(drawing: Drawing, point: Point): Rect {
  const inside = grow(drawing.area, -1);
  return spreadFrom(point, (at, span) => {
    const border = span ? Line.vertical | Line.corner : Line.horizontal;
    return contains(inside, at) && !((drawing.lines[indexIn(drawing, at.x, at.y)] ?? 0) & border);
  });
}

export const isField = (box: Rect): boolean => box.height <= tallestField;

/** Sets of phrases that may say which control `point` is on, the most telling and smallest first. */
export function anchorChoices(drawing: Drawing, phrases: Rect[], point: Point): Rect[][] {
  const dot = dotAt(point);
  const box = boxAround(drawing, point);
  const nearest = phrases.toSorted((a, b) => remoteness(a, dot) - remoteness(b, dot));
  const band = isField(box) ? grow(dotAt(centreOf(box)), Math.min(6, box.height >> 2)) : grow(dot, 4);
  const row = nearest.filter((area) => gapDown(area, band) < 0);
  const own =
    nearest.find((area) => contains(grow(area, 3), point)) ??
    row.find((area) => contains(box, centreOf(area)) && (isField(box) || gapAcross(area, dot) < 200));
  const others = (own ? nearest.filter((area) => gapDown(area, own) < -2) : row).filter(
    (area) => area !== own,
  );
  const left = others.filter((area) => area.x < point.x);
  const right = others.filter((area) => area.x >= point.x);
  const column = isField(box) ? box : grow(dot, 24);
  const above = nearest
    .filter((area) => area !== own && bottomOf(area) <= point.y && gapAcross(area, column) < 0)
    .toSorted((a, b) => bottomOf(b) - bottomOf(a))
    .slice(0, 1);
  const named = own
    ? forCaption(own, left, right, above)
    : isField(box)
      ? forBlankField(drawing, box, left, above)
      : [];
  const widest = named.at(-1) ?? [];
  const wider = nearest
    .slice(0, mostNeighbours)
    .map((_, index) => [...widest, ...nearest.slice(0, index + 1)]);
  return [...named, ...wider].filter((choice) => isDistinctive([...new Set(choice)]));
}

/** A caption that repeats belongs to a row, and any cell may be the one that says which. */
function forCaption(own: Rect, left: Rect[], right: Rect[], above: Rect[]): Rect[][] {
  const beside = right.filter((area) => gapAcross(area, own) <= 2 * own.height);
  const row = [own, ...left, ...right];
  return [[own], ...(left.length > 0 ? [[own, ...left, ...beside]] : []), row, [...row, ...above]];
}

/** A label on the left names a field unless another field lies between; then it takes the heading too. */
function forBlankField(drawing: Drawing, box: Rect, left: Rect[], above: Rect[]): Rect[][] {
  const [label] = left;
  if (!label) return [above];
  const justOutside = { x: box.x - 12, y: centreOf(box).y };
  const isAdjacent =
    justOutside.x <= rightOf(label) || boxAround(drawing, justOutside).x <= rightOf(label) + 4;
  return [...(isAdjacent ? [[label], left] : []), [...left, ...above]];
}

/** What lies to the right and below tends to move when a window is resized. */
function remoteness(area: Rect, dot: Rect): number {
  const across = Math.max(0, gapAcross(area, dot)) * (area.x > dot.x ? 3 : 1);
  const down = Math.max(0, gapDown(area, dot)) * (area.y > dot.y ? 3 : 1);
  return Math.hypot(across, down);
}

/** About two letters, or one icon. */
const isDistinctive = (choice: Rect[]) => choice.reduce((sum, area) => sum + areaOf(area), 0) >= 160;
