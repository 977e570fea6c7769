import {
  centreOf,
  contains,
  distance,
  type Point,
  type Rect,
  relativeTo,
} from '../../artifacts-schema/geometry.ts';
import { changedAreas } from '../../targets/perception/changes.ts';
import { blankAround, isBlank, sheetIn } from '../../targets/perception/field-box.ts';
import { crop, packed, type Pixels } from '../../targets/perception/pixels.ts';
import { type Demonstration, viewOf } from './demonstration.ts';
import type { Act, Entry } from './entries.ts';
import { firstEventOf, lastEventOf } from './gestures.ts';

/** An empty field that typing drew into, measured from its window's corner. */
export type TypedBox = { box: Rect; point: Point; oneLine: boolean };

const tallestLine = 64;
const lineStep = 8;

/** A highlight that follows the pointer changes every pixel that it covers, and glyphs do not. */
function isWrittenIn(before: Pixels, after: Pixels, box: Rect): boolean {
  const [was, is] = [crop(before, box), crop(after, box)];
  return changedAreas(was, is).some((area) => {
    const [old, now] = [packed(crop(was, area)), packed(crop(is, area))];
    return old.some((colour, index) => colour === now[index]);
  });
}

/** An editor shades its current line, which then looks like a field. A run would replace what a field holds. */
function isLineOfSheet(frame: Pixels, box: Rect): boolean {
  const sheet = sheetIn(frame);
  return sheet !== undefined && sheet.y === box.y + box.height && box.width >= 0.9 * sheet.width;
}

function boxAt(before: Pixels, after: Pixels, change: Rect, y: number): TypedBox | undefined {
  // Clear of the caret, which stands where the text begins.
  const point = { x: Math.min(change.x + 10, before.width - 1), y };
  const box = blankAround(before, point);
  const filled = box.width >= 16 && box.height >= 8 && isBlank(before, box) && !isBlank(after, box);
  if (!filled || !isWrittenIn(before, after, box)) return undefined;
  const isLow = box.height <= Math.min(tallestLine, 4 * Math.max(change.height, 10));
  return { box, point, oneLine: isLow && !isLineOfSheet(before, box) };
}

/** The next control may have lit up under the pointer, so near to the text that the two are one change. */
function boxesOf(before: Pixels, after: Pixels, change: Rect): TypedBox[] {
  const middle = boxAt(before, after, change, centreOf(change).y);
  if (middle) return [middle];
  const heights = Array.from({ length: change.height / lineStep }, (_, line) => change.y + line * lineStep);
  return heights
    .flatMap((y) => boxAt(before, after, change, y) ?? [])
    .flatMap((found) => boxAt(before, after, change, Math.floor(centreOf(found.box).y)) ?? found);
}

/** Finds the field from the pixels alone. `near` is the click that came before, which settles a choice. */
export function findTypedBox(
  before: Pixels,
  after: Pixels,
  near?: Point,
  covered: Rect[] = [],
): TypedBox | undefined {
  const boxes = changedAreas(before, after, covered)
    .flatMap((change) => boxesOf(before, after, change))
    .filter(({ point }) => !covered.some((area) => contains(area, point)));
  const away = ({ box }: TypedBox) =>
    near
      ? distance({ x: Math.min(Math.max(near.x, box.x), box.x + box.width), y: centreOf(box).y }, near)
      : -box.y;
  return boxes.toSorted((a, b) => away(a) - away(b))[0];
}

export async function boxTypedInto(demonstration: Demonstration, entry: Entry, previous: Act | undefined) {
  const { window } = entry;
  const scene = demonstration.sceneAfter(lastEventOf(entry));
  const after = await demonstration.frame(viewOf(scene, window));
  // Suggestions lie over the fields below.
  const popups = (scene?.views ?? []).flatMap(({ window: other }) =>
    other.kind === 'popup' && other.id !== window.id ? relativeTo(other.bounds, window.bounds) : [],
  );
  const click = previous?.kind === 'click' && previous.window.id === window.id ? previous : undefined;
  const near = click && relativeTo(click.spot.at, window.bounds);
  const since = async (act: Act) => {
    const before = await demonstration.frame(viewOf(demonstration.sceneBefore(firstEventOf(act)), window));
    return before && after && findTypedBox(before, after, near, popups);
  };
  const found = await since(entry);
  if (!click || !near || (found && contains(found.box, near))) return found;
  // Keys are not held back, so the picture from before them may have the first already.
  const clicked = await since(click);
  return clicked && contains(clicked.box, near) ? clicked : found;
}
