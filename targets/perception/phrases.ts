import { union, type Rect } from '../../artifacts-schema/geometry.ts';
import { Line } from './lines.ts';
import { indexIn, type Drawing, type Mark } from './marks.ts';

/** Marks that read as one label, cell or icon: on one line, no more than a space apart, with no rule between. */
export type Phrase = { area: Rect; marks: Mark[] };

export const rightOf = (area: Rect): number => area.x + area.width;
export const bottomOf = (area: Rect): number => area.y + area.height;
/** Negative where they overlap. */
export const gapAcross = (a: Rect, b: Rect): number => Math.max(a.x - rightOf(b), b.x - rightOf(a));
export const gapDown = (a: Rect, b: Rect): number => Math.max(a.y - bottomOf(b), b.y - bottomOf(a));

/** A space in a fixed-width font, with the bearings of narrow glyphs beside it, is nearly as wide as capitals are tall. */
const spaceInHeights = 0.88;

export function phrasesOf(drawing: Drawing, marks: Mark[] = drawing.marks): Phrase[] {
  let phrases = marks.map((mark) => ({ area: mark.area, marks: [mark] }));
  for (let count = Infinity; phrases.length < count;) {
    count = phrases.length;
    phrases = joinNeighbours(drawing, phrases);
  }
  return phrases;
}

function joinNeighbours(drawing: Drawing, phrases: Phrase[]): Phrase[] {
  const joined: Phrase[] = [];
  for (const phrase of phrases.toSorted((a, b) => a.area.x - b.area.x)) {
    const before = joined.findLast(
      ({ area }) => readTogether(area, phrase.area) && !isRuledOff(drawing, area, phrase.area),
    );
    if (!before) joined.push(phrase);
    else
      Object.assign(before, {
        area: union(before.area, phrase.area),
        marks: [...before.marks, ...phrase.marks],
      });
  }
  return joined;
}

function readTogether(a: Rect, b: Rect): boolean {
  const down = gapDown(a, b);
  if (down > 2) return false;
  const [shorter, taller] = [Math.min(a.height, b.height), Math.max(a.height, b.height)];
  const isAccent = shorter <= 6 && shorter <= taller / 2 && gapAcross(a, b) <= 1;
  const sharesLine = -down >= shorter / 2 && (taller <= 3 * shorter || taller <= 32);
  return isAccent || (sharesLine && gapAcross(a, b) <= Math.max(8, taller * spaceInHeights));
}

export function isRuledOff(drawing: Drawing, left: Rect, right: Rect): boolean {
  const y = right.y + (right.height >> 1);
  for (let x = rightOf(left); x < right.x; x++) {
    if ((drawing.lines[indexIn(drawing, x, y)] ?? 0) & (Line.vertical | Line.corner)) return true;
  }
  return false;
}
