import { isMarkedZero } from './glyph-shape.ts';
import type { Glyph, Lettering } from './glyphs.ts';
import { bottomOf } from './phrases.ts';

/** In a fixed-width font the letter O is as narrow as a zero is elsewhere, and its own zero is usually marked. */
export type Typeface = 'marked zeros' | 'fixed width' | 'proportional' | 'unknown';

/** What the lettering of about this height in a window says of its font. */
export function typefaceOf(letterings: Lettering[], tallest: number): Typeface {
  const alike = letterings.filter(
    (lettering) => lettering.tallest >= tallest - 1 && lettering.tallest <= tallest * 1.25,
  );
  if (alike.some(hasMarkedZero)) return 'marked zeros';
  if (alike.some(hasWideI)) return 'fixed width';
  return alike.some(hasUnevenPitch) ? 'proportional' : 'unknown';
}

const hasMarkedZero = ({ glyphs, baseline, tallest }: Lettering) =>
  glyphs.some(
    (glyph) => glyph.area.height >= tallest - 1 && bottomOf(glyph.area) <= baseline && isMarkedZero(glyph),
  );

export const pitchBetween = (a: Glyph, b: Glyph): number =>
  Math.abs(a.area.x - b.area.x + (a.area.width - b.area.width) / 2);

function hasWideI({ glyphs, tallest }: Lettering): boolean {
  const isWideI = (glyph: Glyph, index: number) => {
    const pitches = [glyphs[index - 1], glyphs[index + 1]].map((other) =>
      other ? pitchBetween(glyph, other) : 0,
    );
    const isSpacedOut = pitches.every((pitch) => pitch >= tallest * 0.65 && pitch <= tallest * 1.15);
    return glyph.accents === 1 && glyph.area.width >= tallest * 0.5 && isSpacedOut;
  };
  return glyphs.every(({ area }) => area.width <= tallest) && glyphs.some(isWideI);
}

/** Two whole letters closer together than a fixed-width font ever sets them. */
function hasUnevenPitch({ glyphs, tallest }: Lettering): boolean {
  const isWhole = (glyph: Glyph) => glyph.area.height >= tallest * 0.65;
  return glyphs.some((glyph, index) => {
    const next = glyphs[index + 1];
    return (
      next !== undefined && isWhole(glyph) && isWhole(next) && pitchBetween(glyph, next) <= tallest * 0.63
    );
  });
}
