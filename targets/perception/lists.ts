import {
  centreOf,
  contains,
  distance,
  type Point,
  type Rect,
  union,
} from '../../artifacts-schema/geometry.ts';
import type { Ink } from './ink.ts';
import type { Page } from './page.ts';
import { gapAcross, gapDown } from './phrases.ts';
import { boxAround, dotAt, isField } from './anchors.ts';
import { clip, packed, type Pixels } from './pixels.ts';

const fewestEntries = 3;
/** Fields and drop-downs, whose value the wheel would change, stand further apart than this many heights of text. */
const widestPitch = 2.4;

/** Runs of phrases that start at one margin and follow closely on one another. */
function columnsOf(texts: Ink[]): Ink[][] {
  const columns: Ink[][] = [];
  for (const ink of texts.toSorted((a, b) => a.area.y - b.area.y)) {
    const follows = (column: Ink[]) => {
      const { x, y, height } = column.at(-1)?.area ?? ink.area;
      const tallest = Math.max(height, ink.area.height);
      return Math.abs(x - ink.area.x) <= 1 + tallest / 4 && ink.area.y - y <= tallest * widestPitch + 2;
    };
    const column = columns.find(follows);
    if (column) column.push(ink);
    else columns.push([ink]);
  }
  return columns.filter((column) => column.length >= fewestEntries);
}

/** The names under a grid of icons, which are centred below one another and stand in no box of their own. */
function gridOf({ texts, drawing }: Page): Ink[][] {
  const isAcross = (a: Ink, b: Ink) => gapDown(a.area, b.area) < -2;
  const isBelow = (a: Ink, b: Ink) => Math.abs(centreOf(a.area).x - centreOf(b.area).x) <= 2;
  const inLine = (among: Ink[], lines: typeof isAcross, least: number) =>
    among.filter((ink) => among.filter((other) => lines(ink, other)).length >= least);
  const words = texts.filter(({ area }) => area.width > 1.5 * area.height);
  const aligned = inLine(inLine(words, isBelow, fewestEntries), isAcross, fewestEntries);
  // The icons above and below can fence in a whole row of names.
  const isOwn = (box: Rect) =>
    isField(box) && aligned.filter(({ area }) => contains(box, centreOf(area))).length < fewestEntries;
  const names = aligned.filter(({ area }) => !isOwn(boxAround(drawing, centreOf(area))));
  return names.length >= fewestEntries ** 2 ? [names.toSorted((a, b) => a.area.y - b.area.y)] : [];
}

/** The entries of the list that is nearest to a point, if one is near. */
export function listNear(page: Page, point: Point): Ink[] {
  const away = (column: Ink[]) => {
    const area = column.map((ink) => ink.area).reduce(union);
    const gap = {
      x: Math.max(0, gapAcross(area, dotAt(point))),
      y: Math.max(0, gapDown(area, dotAt(point))),
    };
    return distance(gap, { x: 0, y: 0 });
  };
  const [nearest] = [...columnsOf(page.texts), ...gridOf(page)].toSorted((a, b) => away(a) - away(b));
  return nearest && away(nearest) <= Math.max(page.drawing.width, page.drawing.height) / 4 ? nearest : [];
}

function commonestColour(frame: Pixels, area: Rect): number | undefined {
  const part = clip(frame, area);
  if (!part) return undefined;
  const colours = packed(frame);
  const counts = new Map<number, number>();
  for (let y = part.y; y < part.y + part.height; y++) {
    for (const colour of colours.subarray(y * frame.width + part.x, y * frame.width + part.x + part.width))
      counts.set(colour, (counts.get(colour) ?? 0) + 1);
  }
  return [...counts].reduce((a, b) => (b[1] > a[1] ? b : a))[0];
}

/** Stripes and the glow under a pointer are fainter. */
const faintestHighlight = 40;

const contrast = (a: number, b: number) =>
  Math.max(...[0, 8, 16].map((shift) => Math.abs(((a >> shift) & 0xff) - ((b >> shift) & 0xff))));

/** A name under an icon is highlighted by itself, and the icon above may take the same colour. */
function isTagged(frame: Pixels, { x, y, width, height }: Rect, own: number): boolean {
  const [left, right, below] = [
    { x: x - height, y, width: 2, height },
    { x: x + width + height - 2, y, width: 2, height },
    { x, y: y + 2 * height, width, height: 2 },
  ].map((area) => commonestColour(frame, area));
  return left !== undefined && left === right && left === below && contrast(own, left) >= faintestHighlight;
}

/** Whether a line of text lies on a highlight, which the lines above and below it do not share. */
export function isHighlighted(frame: Pixels, text: Rect): boolean {
  const own = commonestColour(frame, { ...text, y: text.y - 1, height: text.height + 2 });
  if (own === undefined) return false;
  if (isTagged(frame, text, own)) return true;
  const others = [-1, 1].flatMap((side) => {
    const y = centreOf(text).y + side * 2 * text.height - text.height / 2;
    return commonestColour(frame, { ...text, y }) ?? [];
  });
  // Beyond the first or last entry lies the window, which may be of any colour, the highlight's included.
  const beyondTheList = (other: number) => other !== own;
  return (
    others.every(beyondTheList) &&
    others.some((other) => contrast(own, other) >= faintestHighlight) &&
    !isPaper(frame, text, own)
  );
}

/** The colour of the list itself, which an entry between a highlight and the list's edge also has to itself nearby. */
function isPaper(frame: Pixels, text: Rect, colour: number): boolean {
  return [-3.5, 3.5, -5, 5].some(
    (lines) => commonestColour(frame, { ...text, y: text.y + lines * text.height }) === colour,
  );
}
