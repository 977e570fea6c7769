import {
  centreOf,
  contains,
  grow,
  type Point,
  type Rect,
  offsetBy,
  relativeTo,
} from '../../artifacts-schema/geometry.ts';
import { dotAt } from './anchors.ts';
import { changedAreas } from './changes.ts';
import { drawingOf, indexIn } from './marks.ts';
import { boundsOf, clip, crop, packed, type Pixels } from './pixels.ts';
import { textAt } from './read-text.ts';

const tallestLine = 48;
const tallestButton = 96;

export const withoutDigits = (text: string): string => text.replaceAll(/\d+/g, '');

/** A time of day, with at most a word or a date before it. */
export const isClock = (text: string): boolean => /^\P{L}*(\p{L}+\P{L}+)?\d:\d\d\P{L}*([ap]m)?$/iu.test(text);

/** With no bounds for a button, a change at the pointer may be only its highlight. */
export const isGlowAt = (change: Rect, pointer: Point): boolean =>
  change.height < tallestButton && contains(change, pointer);

const widestRing = 6;

const borderReach = 4;

/** A ring that comes or goes with the focus leaves all inside it as it was. */
function isOnlyARing(before: Pixels, after: Pixels, change: Rect): boolean {
  const inside = grow(change, -widestRing);
  if (inside.width < widestRing || inside.height < widestRing) return false;
  return changedAreas(crop(before, inside), crop(after, inside)).length === 0;
}

/** `after`, with its borders as they were before. Rings fade slowly, and neighbouring ones run together. */
function withOldBorders(before: Pixels, after: Pixels): Pixels {
  const area = boundsOf(after);
  const copy = { ...after, data: new Uint8Array(after.data) };
  const [from, to] = [packed(before), packed(copy)];
  const [old, current] = [drawingOf(before, area), drawingOf(after, area)];
  for (let y = area.y; y < area.y + area.height; y++) {
    for (let x = area.x, at = indexIn(old, x, y); x < area.x + area.width; x++, at++) {
      const near = (old.lines[at] || current.lines[at]) && clip(after, grow(dotAt({ x, y }), borderReach));
      if (!near) continue;
      for (let row = near.y; row < near.y + near.height; row++)
        for (let index = row * after.width + near.x, end = index + near.width; index < end; index++)
          to[index] = from[index] ?? 0;
    }
  }
  return copy;
}

const manyStrokes = { across: 16, down: 5 };

/** Whether some rows of a change, one after another, cross more strokes than any rings have. It saves finding borders. */
function isLettered(before: Pixels, after: Pixels, { x, y, width, height }: Rect): boolean {
  const [old, current] = [packed(before), packed(after)];
  for (let row = y, crowded = 0; row < y + height; row++) {
    let strokes = 0;
    for (let at = row * after.width + x + 1, end = at + width - 1; at < end; at++)
      if (old[at] !== current[at] && old[at - 1] === current[at - 1]) strokes++;
    crowded = strokes >= manyStrokes.across ? crowded + 1 : 0;
    if (crowded === manyStrokes.down) return true;
  }
  return false;
}

/** The changes that are more than the focus moving, the widest first. */
export function changesBeyondFocus(before: Pixels, after: Pixels, ignore: Rect[] = []): Rect[] {
  const changes = changedAreas(before, after, ignore);
  if (before.width !== after.width || before.height !== after.height) return changes;
  const beyondBorders = (change: Rect) => {
    const around = clip(after, grow(change, tallestLine));
    if (!around || (change.height >= tallestButton && isLettered(before, after, change))) return change;
    const [was, now] = [crop(before, around), crop(after, around)];
    const ignored = ignore.map((area) => relativeTo(area, around));
    return changedAreas(was, withOldBorders(was, now), ignored)
      .map((area) => offsetBy(area, around))
      .filter((area) => contains(change, centreOf(area)) && Math.max(area.width, area.height) > borderReach);
  };
  return changes
    .flatMap(beyondBorders)
    .filter((change) => !isOnlyARing(before, after, change))
    .toSorted((a, b) => b.width - a.width);
}

/** The line of text that a change is part of, if nothing but its numbers changed. */
export async function countingText(
  before: Pixels,
  after: Pixels,
  change: Rect,
): Promise<{ text: string; area: Rect } | undefined> {
  // Digits are narrow, and a wider change is not worth reading.
  if (change.height > tallestLine || change.width > 8 * change.height) return undefined;
  const [was, is] = await Promise.all([before, after].map((frame) => textAt(frame, centreOf(change))));
  const isCounting = was && is && was.text !== is.text && withoutDigits(was.text) === withoutDigits(is.text);
  return isCounting ? is : undefined;
}

export async function showsAClock(before: Pixels, after: Pixels, change: Rect): Promise<boolean> {
  return isClock((await countingText(before, after, change))?.text ?? '');
}
