import { areaOf, centreOf, contains, grow, type Point, type Rect } from '../../artifacts-schema/geometry.ts';
import { Line } from './lines.ts';
import { indexIn, type Drawing } from './marks.ts';
import { bottomOf, gapAcross, gapDown, rightOf } from './phrases.ts';

/** Anything taller is a canvas, a list or a panel. */
const tallestField = 72;
const mostNeighbours = 8;

export const dotAt = (point: Point): Rect => ({ ...point, width: 1, height: 1 });

/** The box around a point: as far as one can go from it each way without crossing a border. */
export function boxAround(drawing: Drawing, point: Point): Rect {
  const inside = grow(drawing.area, -1);
  const reach = (dx: number, dy: number, border: number) => {
    const isOpen = (x: number, y: number) =>
      contains(inside, { x, y }) && !((drawing.lines[indexIn(drawing, x, y)] ?? 0) & border);
    let steps = 0;
    while (isOpen(point.x + dx * (steps + 1), point.y + dy * (steps + 1))) steps++;
    return steps;
  };
  const side = Line.vertical | Line.corner;
  const [left, up] = [reach(-1, 0, side), reach(0, -1, Line.horizontal)];
  return {
    x: point.x - left,
    y: point.y - up,
    width: left + reach(1, 0, side) + 1,
    height: up + reach(0, 1, Line.horizontal) + 1,
  };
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
