import {
  centreOf,
  contains,
  grow,
  type Point,
  type Rect,
  relativeTo,
} from '../../artifacts-schema/geometry.ts';
import type { Target } from '../../artifacts-schema/target.ts';
import { literal } from '../../artifacts-schema/template.ts';
import { findTextOn, textHeightAt } from '../../targets/perception/find-text.ts';
import { type Page, pageOf } from '../../targets/perception/page.ts';
import { gapDown } from '../../targets/perception/phrases.ts';
import type { Pixels } from '../../targets/perception/pixels.ts';
import { bestReading, textAt } from '../../targets/perception/read-text.ts';

const fewestRows = 3;
const fraction = (part: number, whole: number) => Math.round((100 * part) / whole) / 100;

export const listAt = (frame: Pixels, { x, y }: Point): Point => ({
  x: fraction(x, frame.width),
  y: fraction(y, frame.height),
});

/** The words at a point, if the rows above or below have them too, as they would a button's. */
async function rowCaptionAt(frame: Pixels, page: Page, point: Point) {
  const clicked = await textAt(frame, point);
  if (!clicked || !contains(grow(clicked.area, 8), point)) return undefined;
  const column = page.texts.filter(({ area }) => Math.abs(area.x - clicked.area.x) <= 1);
  return (await findTextOn(page, clicked.text, column)).matches.length >= fewestRows ? clicked : undefined;
}

/** Where to act on the line of a text. A caption is found again wherever its column has moved to. */
export async function besideText(frame: Pixels, page: Page, text: Rect, point: Point): Promise<Target> {
  const caption = await rowCaptionAt(frame, page, point);
  return caption
    ? { caption: caption.text }
    : { offset: relativeTo(point, text), textHeight: textHeightAt(page, text) };
}

/** A row's picture fails once its columns change width. Its first cell still names it, if no other row has that. */
export async function byItsRow(frame: Pixels, point: Point): Promise<Target | undefined> {
  const page = pageOf(frame);
  const caption = await rowCaptionAt(frame, page, point);
  const [first] = page.texts
    .filter(({ area }) => caption && gapDown(area, caption.area) < -2 && area.x < caption.area.x)
    .toSorted((a, b) => a.area.x - b.area.x);
  if (!caption || !first) return undefined;
  const name = await bestReading(page, first);
  const { matches, unsure } = await findTextOn(page, name);
  // A row's number stays where it is when the rows move.
  const isName = /\p{L}{3}/u.test(name) && matches.length === 1 && unsure.length === 0;
  return isName
    ? { text: literal(name), caption: caption.text, list: listAt(frame, centreOf(first.area)) }
    : undefined;
}
