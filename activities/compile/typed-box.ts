import { centreOf, distance, type Point, type Rect } from '../../artifacts-schema/geometry.ts';
import { changedAreas } from '../../targets/perception/changes.ts';
import { blankAround, isBlank } from '../../targets/perception/field-box.ts';
import type { Pixels } from '../../targets/perception/pixels.ts';

/** An empty field that typing drew into, measured from its window's corner. */
export type TypedBox = { box: Rect; point: Point; oneLine: boolean };

const tallestLine = 64;

/** Finds the field from the pixels alone. `near` is the click that came before, which settles a choice. */
export function findTypedBox(before: Pixels, after: Pixels, near?: Point): TypedBox | undefined {
  const boxes = changedAreas(before, after).flatMap((area): TypedBox[] => {
    // Clear of the caret, which stands where the text begins.
    const point = { x: Math.min(area.x + 10, before.width - 1), y: centreOf(area).y };
    const box = blankAround(before, point);
    const filled = box.width >= 16 && box.height >= 8 && isBlank(before, box) && !isBlank(after, box);
    return filled
      ? [{ box, point, oneLine: box.height <= Math.min(tallestLine, 4 * Math.max(area.height, 10)) }]
      : [];
  });
  const away = ({ box }: TypedBox) =>
    near
      ? distance({ x: Math.min(Math.max(near.x, box.x), box.x + box.width), y: centreOf(box).y }, near)
      : -box.y;
  return boxes.toSorted((a, b) => away(a) - away(b))[0];
}
