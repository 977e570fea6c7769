import { grow, type Rect } from '../../artifacts-schema/geometry.ts';
import { changedAreas } from './changes.ts';
import { Line } from './lines.ts';
import { drawingOf, indexIn } from './marks.ts';
import { bottomOf, rightOf } from './phrases.ts';
import { clip, crop, type Pixels } from './pixels.ts';

/** How far from a field's side its border may be. A rounded corner puts the left and right ones further. */
const reach = { down: 5, across: 14 };

/** Whether a border runs along an area's top, bottom, left and right. */
function bordersOf(frame: Pixels, area: Rect): boolean[] {
  const around = clip(frame, grow(area, 2 * reach.across));
  if (!around) return [];
  const drawing = drawingOf(frame, around);
  const crosses = (kind: number, { x, y, width, height }: Rect) => {
    for (let row = y; row < y + height; row++)
      for (let column = x; column < x + width; column++)
        if ((drawing.lines[indexIn(drawing, column, row)] ?? 0) & kind) return true;
    return false;
  };
  const along = [0.1, 0.5, 0.9].map((share) => Math.round(area.x + share * area.width));
  const middle = Math.round(area.y + area.height / 2);
  return [
    ...[area.y, bottomOf(area)].map((y) =>
      along.every((x) =>
        crosses(Line.horizontal, { x, y: y - reach.down, width: 1, height: 2 * reach.down }),
      ),
    ),
    ...[area.x, rightOf(area)].map((x) =>
      crosses(Line.vertical | Line.corner, {
        x: x - reach.across,
        y: middle,
        width: 2 * reach.across,
        height: 1,
      }),
    ),
  ];
}

/** Whether the field that `filled` shows in `area` is there in `frame` too, and not some other page of the window. */
export function showsSameField(filled: Pixels, frame: Pixels, area: Rect): boolean {
  const inside = clip(filled, area);
  if (!inside || filled.width !== frame.width || filled.height !== frame.height) return true;
  const borders = bordersOf(frame, area);
  if (bordersOf(filled, area).every((had, side) => !had || borders[side])) return true;
  // Some fields have a border only while they have the focus.
  const text = grow(inside, -reach.down);
  return (
    text.width > 0 && text.height > 0 && changedAreas(crop(filled, text), crop(frame, text)).length === 0
  );
}
