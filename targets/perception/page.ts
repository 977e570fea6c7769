import type { Rect } from '../../artifacts-schema/geometry.ts';
import { withoutCaret, withoutIcon } from './adornments.ts';
import { letteringOf } from './glyphs.ts';
import { unknown } from './grey.ts';
import { inkOf, type Ink } from './ink.ts';
import { Line } from './lines.ts';
import { typefaceOf, type Typeface } from './typeface.ts';
import { drawingOf, indexIn, type Drawing } from './marks.ts';
import { phrasesOf, rightOf } from './phrases.ts';
import { boundsOf, oncePerFrame, type Pixels } from './pixels.ts';

/** The phrases of an area that could be text. */
export type Page = { drawing: Drawing; texts: Ink[]; typeface: (tallest: number) => Typeface };

const tallestText = 120;

const wholePageOf = oncePerFrame((frame) => pageIn(drawingOf(frame, boundsOf(frame))));

export const pageOf = (frame: Pixels, area?: Rect): Page =>
  area ? pageIn(drawingOf(frame, area)) : wholePageOf(frame);

export function pageIn(drawing: Drawing): Page {
  const texts = phrasesOf(drawing)
    .filter((phrase) => phrase.area.height <= tallestText)
    .map((phrase) => withoutIcon(drawing, withoutCaret(inkOf(drawing, phrase))))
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
