import { grow, type Rect } from '../../artifacts-schema/geometry.ts';
import { changedAreas } from './changes.ts';
import { Line } from './lines.ts';
import { drawingOf, indexIn } from './marks.ts';
import { bottomOf, rightOf } from './phrases.ts';
import { clip, crop, type Pixels } from './pixels.ts';

/** How far from a field's side its border may be. A rounded corner puts the left and right ones further. */
const reach = { down: 5, across: 14 };

const surroundingsOf = (frame: Pixels, area: Rect) => clip(frame, grow(area, 2 * reach.across));

/** Whether a border runs along an area's top, bottom, left and right. */
function bordersOf(frame: Pixels, area: Rect): boolean[] {
  const around = surroundingsOf(frame, area);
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

/**
 * Makes a test of whether the field that `filled` shows in `area` is there in a frame too, and not some other page of
 * the window. It keeps only the field's surroundings, since a long form has one for each field.
 */
export function sameFieldAs(filled: Pixels, area: Rect): (frame: Pixels) => boolean {
  const [inside, around] = [clip(filled, area), surroundingsOf(filled, area)];
  if (!inside || !around) return () => true;
  const { width, height } = filled;
  const had = bordersOf(filled, area);
  // Some fields have a border only while they have the focus.
  const text = grow(inside, -reach.down);
  const typed = text.width > 0 && text.height > 0 ? crop(filled, text) : undefined;
  const isIn = (frame: Pixels) =>
    bordersOf(frame, area).every((has, side) => has || !had[side]) ||
    (typed !== undefined && changedAreas(typed, crop(frame, text)).length === 0);

  // From one step to the next, most fields stay as they were.
  let last: { data: Uint8Array; answer: boolean } | undefined;
  return (frame) => {
    if (frame.width !== width || frame.height !== height) return true;
    const { data } = crop(frame, around);
    if (!last || Buffer.compare(last.data, data) !== 0) last = { data, answer: isIn(frame) };
    return last.answer;
  };
}
