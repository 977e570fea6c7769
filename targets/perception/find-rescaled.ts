import {
  centreOf,
  contains,
  distance,
  grow,
  type Point,
  project,
  type Rect,
  union,
} from '../../artifacts-schema/geometry.ts';
import { anchorChoices, boxAround, dotAt, isField } from './anchors.ts';
import { findCell } from './find-cell.ts';
import { findTextOn } from './find-text.ts';
import { letteringOf } from './glyphs.ts';
import { identityOf } from './identity.ts';
import { inkAt, type Ink } from './ink.ts';
import { isDimmed } from './likeness.ts';
import { Line, solidLine } from './lines.ts';
import { drawingOfPicture } from './marks.ts';
import { pageIn, pageOf, type Page } from './page.ts';
import { bottomOf, gapAcross, gapDown, rightOf } from './phrases.ts';
import type { Pixels } from './pixels.ts';
import { bestReading } from './read-text.ts';
import { captionOf, findWrapped } from './wrapped-captions.ts';

/** A picture that is one line of text, with the click on it (a caption) or across one border from it (a field). */
type Captioned = { page: Page; ink: Ink; point: Point; isLabel: boolean };

/** `isEstimate` says that the point was only worked out, by scaling a distance. */
export type Found = Rect & { isEstimate?: true };

const greatestChange = 2.5;

/**
 * Finds a picture in a window drawn at another display scale or in another font. Text is drawn anew at each size, and padding
 * may not grow with it, so the picture is read and its control found again. Icons and canvases are not found.
 */
export async function findRescaled(frame: Pixels, picture: Pixels, point: Point): Promise<Found[]> {
  const own = pageIn(drawingOfPicture(picture));
  const wanted = captioned(own, point);
  if (!wanted) {
    const cells = own.texts.length === 2 ? await findCell(own, point, pageOf(frame)) : [];
    return cells.map(({ cell, scale }) => outlineAt(picture, point, centreOf(cell), scale));
  }
  const page = pageOf(frame);
  const usual = usualHeight(page);
  if (!isPlausible(usual / heightOf(wanted.ink))) return [];
  const text = await bestReading(wanted.page, wanted.ink);
  if (!/[\p{L}\p{N}]{2}/u.test(text) || (await identityOf(wanted.page, wanted.ink, text)) !== 'same')
    return [];
  const { matches, unsure } = await findTextOn(page, text);
  if (unsure.length > 0) return [];
  // A heading with the same words is larger than the text around it; a window at another scale is so throughout.
  const isUsual = (ink: Ink) => Math.abs(heightOf(ink) / usual - 1) <= 0.15;
  const alike = page.texts
    .filter((ink) => matches.includes(ink.area) && isUsual(ink) && looksAlike(wanted.ink, ink))
    .filter((ink) => wanted.isLabel || captionOf(page, ink).length === 1);
  const places = alike.flatMap((ink) => placeOf(wanted, picture, page, ink) ?? []);
  const wrapped = wanted.isLabel ? [] : await findWrapped(page, text);
  const wrappedPlaces = wrapped
    .filter((lines) => lines.every((line) => isUsual(line) && !isDimmer(wanted.ink, line)))
    .map((lines) => centreOf(lines.map(({ area }) => area).reduce(union)))
    .map((centre) => outlineAt(picture, point, centre, usual / heightOf(wanted.ink)));
  return places.length === alike.length ? [...places, ...wrappedPlaces] : [];
}

const heightOf = (ink: Ink) => letteringOf(ink).tallest;
const isPlausible = (scale: number) => Math.max(scale, 1 / scale) <= greatestChange;

function usualHeight({ texts }: Page): number {
  const heights = texts
    .slice(0, 60)
    .filter(({ area }) => area.width > area.height * 1.5)
    .map(heightOf);
  return heights.length >= 3 ? (heights.toSorted((a, b) => a - b)[heights.length >> 1] ?? 0) : 0;
}

function captioned(page: Page, point: Point): Captioned | undefined {
  const { marks, lines, width } = page.drawing;
  const [ink] = page.texts;
  if (!ink || !marks.every((mark) => contains(grow(ink.area, 2), centreOf(mark.area)))) return undefined;
  const border = [...lines.keys()].filter((at) => (lines[at] ?? 0) & solidLine);
  const spread = (values: number[]) => Math.max(...values) - Math.min(...values);
  const only = (kind: number) => border.filter((at) => ((lines[at] ?? 0) & solidLine) === kind);
  const isOneBorder =
    spread(only(Line.vertical).map((at) => at % width)) <= 8 &&
    spread(only(Line.horizontal).map((at) => at / width)) <= 8;
  const isOnLine = gapDown(ink.area, dotAt(point)) <= ink.area.height;
  return (border.length > 0 ? isOneBorder : isOnLine)
    ? { page, ink, point, isLabel: border.length > 0 }
    : undefined;
}

const contrastOf = ({ colours }: Ink) => colours.ink - colours.paper;
const isDimmer = (wanted: Ink, seen: Ink) =>
  isDimmed(contrastOf(seen) / contrastOf(wanted), wanted.colours.ink, seen.colours.ink);

/** Not greyed out, not blurred, and enlarged about as much in width as in height. */
function looksAlike(wanted: Ink, seen: Ink): boolean {
  const stretch = seen.area.width / wanted.area.width / (seen.area.height / wanted.area.height);
  const isSharp = seen.amounts.some(
    (amount, i) => amount - inkAt(seen, (i % seen.area.width) - 1, Math.floor(i / seen.area.width)) >= 150,
  );
  return isSharp && Math.abs(stretch - 1) <= 0.35 && !isDimmer(wanted, seen);
}

/** The picture's outline at the new scale, laid so that its point falls on `click`. */
const outlineAt = ({ width, height }: Pixels, point: Point, click: Point, scale: number): Rect => ({
  x: click.x - Math.round(point.x * scale),
  y: click.y - Math.round(point.y * scale),
  width: Math.round(width * scale),
  height: Math.round(height * scale),
});

function placeOf(wanted: Captioned, picture: Pixels, page: Page, { area }: Ink): Found | undefined {
  const { ink, point, isLabel } = wanted;
  const scale = area.width / ink.area.width;
  const box = isLabel ? fieldOf(wanted, page, area, scale) : area;
  if (!box || !isLabel || isField(box)) return box && outlineAt(picture, point, centreOf(box), scale);
  // A tall box may be a canvas, in which the place matters.
  const click = project(point, ink.area, { ...area, height: ink.area.height * scale });
  return contains(box, click) ? { ...outlineAt(picture, point, click, scale), isEstimate: true } : undefined;
}

/** The field or empty text area next to the label, which a demonstration here would have named by that label. */
function fieldOf(
  { ink, point }: Captioned,
  { drawing, texts }: Page,
  label: Rect,
  scale: number,
): Rect | undefined {
  const isBeside = gapDown(ink.area, dotAt(point)) <= ink.area.height / 2 && point.x > rightOf(ink.area);
  const furthest = distance(point, ink.area) * Math.max(1, scale);
  const guesses = Array.from({ length: furthest / 4 }, (_, step) =>
    isBeside
      ? { x: rightOf(label) + 4 * step, y: centreOf(label).y }
      : { x: centreOf(label).x, y: bottomOf(label) + 4 * step },
  );
  const phrases = texts.map((text) => text.area);
  const isItsField = (box: Rect) => {
    const isClosed =
      box.width >= 2 * box.height &&
      box.y > 0 &&
      box.x > 0 &&
      rightOf(box) < drawing.width - 3 &&
      box.height >= label.height * 0.8;
    const isNext = isBeside
      ? gapAcross(box, label) >= 0
      : gapDown(box, label) >= 0 && gapDown(box, label) <= label.height * 1.5;
    const outside = phrases.filter((phrase) => !contains(box, centreOf(phrase)));
    if (!isClosed || !isNext) return false;
    if (!isField(box))
      return bottomOf(box) < drawing.height - 3 && !phrases.some((phrase) => holdsWords(box, phrase));
    const [anchors] = anchorChoices(drawing, outside, centreOf(box));
    return anchors?.length === 1 && anchors[0] === label;
  };
  return guesses
    .filter((guess) => contains(grow(drawing.area, -1), guess))
    .map((guess) => boxAround(drawing, guess))
    .find(isItsField);
}

/** The grip in the corner of a text area is about square. */
const holdsWords = (box: Rect, phrase: Rect) =>
  contains(box, centreOf(phrase)) && phrase.width > 1.5 * phrase.height;
