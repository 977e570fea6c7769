import { centreOf, contains, grow, type Point, type Rect } from '../../artifacts-schema/geometry.ts';
import { changedAreas } from './changes.ts';
import { crop, type Pixels } from './pixels.ts';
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

/** A ring that comes or goes with the focus leaves all inside it as it was. */
export function isOnlyARing(before: Pixels, after: Pixels, change: Rect): boolean {
  const inside = grow(change, -widestRing);
  if (
    inside.width < widestRing ||
    inside.height < widestRing ||
    before.width !== after.width ||
    before.height !== after.height
  )
    return false;
  return changedAreas(crop(before, inside), crop(after, inside)).length === 0;
}

/** The line of text that a change is part of, if nothing but its numbers changed. */
export async function countingText(
  before: Pixels,
  after: Pixels,
  change: Rect,
): Promise<{ text: string; area: Rect } | undefined> {
  if (change.height > tallestLine) return undefined;
  const [was, is] = await Promise.all([before, after].map((frame) => textAt(frame, centreOf(change))));
  const isCounting = was && is && was.text !== is.text && withoutDigits(was.text) === withoutDigits(is.text);
  return isCounting ? is : undefined;
}

/** Digits are narrow, and a wider change is not worth reading. */
export async function showsAClock(before: Pixels, after: Pixels, change: Rect): Promise<boolean> {
  if (change.width > 8 * change.height) return false;
  return isClock((await countingText(before, after, change))?.text ?? '');
}
