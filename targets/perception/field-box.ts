import { contains, intersection, type Point, type Rect } from '../../artifacts-schema/geometry.ts';
import { boundsOf, type Pixels } from './pixels.ts';

const caretWidth = 3;

function colourAt({ width, data }: Pixels, x: number, y: number): number {
  const index = (y * width + x) * 4;
  return ((data[index] ?? 0) << 16) | ((data[index + 1] ?? 0) << 8) | (data[index + 2] ?? 0);
}

/** The stretch of one colour around a point, which inside an empty field is the field. A caret does not end it. */
export function boxAround(frame: Pixels, point: Point): Rect {
  const colour = colourAt(frame, point.x, point.y);
  const plain = (x: number, y: number) =>
    contains(boundsOf(frame), { x, y }) && colourAt(frame, x, y) === colour;
  const reach = (continues: (steps: number) => boolean) => {
    let steps = 0;
    while (continues(steps + 1)) steps++;
    return steps;
  };
  const top = point.y - reach((steps) => plain(point.x, point.y - steps));
  const end = point.y + reach((steps) => plain(point.x, point.y + steps));
  const open = (x: number) => plain(x, point.y) || plain(x, top) || plain(x, end);
  const left = point.x - reach((steps) => open(point.x - steps));
  const width = point.x + reach((steps) => open(point.x + steps)) - left + 1;
  return { x: left, y: top, width, height: end - top + 1 };
}

/** Whether an area shows one colour and at most a caret. */
export function isBlank(frame: Pixels, area: Rect): boolean {
  const box = intersection(boundsOf(frame), area);
  if (!box) return true;
  const colour = colourAt(frame, box.x + box.width - 1, box.y + Math.floor(box.height / 2));
  let marked = 0;
  for (let x = box.x; x < box.x + box.width && marked <= caretWidth; x++) {
    let y = box.y;
    while (y < box.y + box.height && colourAt(frame, x, y) === colour) y++;
    if (y < box.y + box.height) marked++;
  }
  return marked <= caretWidth;
}
