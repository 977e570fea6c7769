import { intersection, type Rect } from '../../artifacts-schema/geometry.ts';
import { withoutCaret, withoutIcon } from './adornments.ts';
import { letteringOf } from './glyphs.ts';
import { unknown } from './grey.ts';
import { inkOf, type Ink } from './ink.ts';
import { Line } from './lines.ts';
import { typefaceOf, type Typeface } from './typeface.ts';
import { drawingOf, indexIn, type Drawing, type Mark } from './marks.ts';
import { type Phrase, phrasesOf, rightOf } from './phrases.ts';
import { boundsOf, oncePerFrame, type Pixels } from './pixels.ts';
import { redrawingOf } from './redrawing.ts';

/** The phrases of an area that could be text. */
export type Page = { drawing: Drawing; texts: Ink[]; typeface: (tallest: number) => Typeface };

const tallestText = 120;

/** The frame that was last read whole. Held weakly, since it can be very large. */
let last: WeakRef<Pixels> | undefined;

/** A window mostly shows what it did a moment ago, so only what has changed is read again. */
const wholePageOf = oncePerFrame((frame): Page => {
  const earlier = last?.deref();
  const redrawing = earlier && redrawingOf(frame, earlier, wholePageOf(earlier).drawing);
  const page = pageIn(redrawing?.drawing ?? drawingOf(frame, boundsOf(frame)), redrawing?.bands);
  last = new WeakRef(frame);
  return page;
});

/** The ink of each phrase that has been lifted, by its first mark. A mark outlives its frame only if it is unchanged. */
const lifted = new WeakMap<Mark, { marks: Mark[]; ink: Ink }>();

function inkIn(drawing: Drawing, phrase: Phrase, redrawn?: Rect[]): Ink {
  const { area, marks } = phrase;
  const [first] = marks;
  const known = first && redrawn?.every((band) => !intersection(band, area)) ? lifted.get(first) : undefined;
  if (known?.marks.length === marks.length && known.marks.every((mark, index) => mark === marks[index]))
    return known.ink;
  const ink = withoutIcon(drawing, withoutCaret(inkOf(drawing, phrase)));
  if (first) lifted.set(first, { marks, ink });
  return ink;
}

export const pageOf = (frame: Pixels, area?: Rect): Page =>
  area ? pageIn(drawingOf(frame, area)) : wholePageOf(frame);

/** `redrawn` is given for a drawing that differs from an earlier one only there. */
export function pageIn(drawing: Drawing, redrawn?: Rect[]): Page {
  const texts = phrasesOf(drawing)
    .filter((phrase) => phrase.area.height <= tallestText)
    .map((phrase) => inkIn(drawing, phrase, redrawn))
    .filter((ink) => ink.area.height >= 5);
  const typefaces = new Map<number, Typeface>();
  const typeface = (tallest: number) => {
    const alike = () =>
      texts.filter(({ area }) => area.height >= tallest - 1 && area.height <= tallest * 1.7);
    const found =
      typefaces.get(tallest) ??
      typefaceOf(
        alike().map((ink) => letteringOf(ink)),
        tallest,
      );
    typefaces.set(tallest, found);
    return found;
  };
  return { drawing, texts, typeface };
}

/** Whether text ends within `reach` of a border, or at the window's edge, so that there may be more of it. */
export function mayBeCutOff({ drawing }: Page, { area }: Ink, reach = 0): boolean {
  const y = area.y + (area.height >> 1);
  const [before, after] = [indexIn(drawing, area.x - 1, y), indexIn(drawing, rightOf(area), y)];
  const isBeyond = (at: number) => drawing.levels[at] === unknown;
  return (
    isBeyond(before) ||
    isBeyond(after) ||
    [after, after + reach].some((at) => (drawing.lines[at] ?? 0) & Line.vertical)
  );
}
