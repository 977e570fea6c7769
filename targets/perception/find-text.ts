import type { Rect } from '../../artifacts-schema/geometry.ts';
import { type Glyph, letteringOf } from './glyphs.ts';
import { identityOf } from './identity.ts';
import type { Ink } from './ink.ts';
import { learnGlyphs, rulesOut } from './known-glyphs.ts';
import { mayBeCutOff, pageOf, type Page } from './page.ts';
import { gapAcross, gapDown, isRuledOff } from './phrases.ts';
import type { Pixels } from './pixels.ts';
import { charactersOf, tidy } from './spelling.ts';

/** `unsure` places may or may not show the text. One beside a match may be its twin. */
export type TextPlaces = { matches: Rect[]; unsure: Rect[] };

/** The places where exactly `text` stands as a whole label, cell or list entry, on one line. */
export const findText = (frame: Pixels, text: string): Promise<TextPlaces> => findTextOn(pageOf(frame), text);

/** The height of the capitals at a place that `findTextOn` gave. */
export function textHeightAt({ texts }: Page, place: Rect): number {
  const ink = texts.find(({ area }) => area === place);
  return ink ? letteringOf(ink).tallest : place.height;
}

export async function findTextOn(page: Page, text: string, among: Ink[] = page.texts): Promise<TextPlaces> {
  const places: TextPlaces = { matches: [], unsure: [] };
  for (const ink of among) {
    const glyphs = glyphsToHold(ink, tidy(text));
    if (!glyphs || rulesOut(glyphs, text)) continue;
    const identity = await identityOf(page, ink, text);
    await learnGlyphs(ink, glyphs);
    if (identity === 'different') continue;
    (identity === 'same' && !mayBeCutOff(page, ink) && !mayRunOn(page, ink, text)
      ? places.matches
      : places.unsure
    ).push(ink.area);
  }
  return places;
}

/** In a fixed-width font a space can be wide enough to split "Phil Smith" into two phrases. */
function mayRunOn({ drawing, texts }: Page, { area }: Ink, text: string): boolean {
  const widestSpace = (1.75 * area.width) / Math.max(2, text.length);
  return texts.some(({ area: other }) => {
    const [left, right] = other.x < area.x ? [other, area] : [area, other];
    const isWord = other !== area && other.width > other.height * 0.5 && other.height <= area.height * 1.4;
    return (
      isWord &&
      gapDown(area, other) < -3 &&
      gapAcross(area, other) > 0 &&
      gapAcross(area, other) <= widestSpace &&
      !isRuledOff(drawing, left, right)
    );
  });
}

/** Reading is the slow part, and most phrases have far too many glyphs, or too little room. */
function glyphsToHold(ink: Ink, text: string): Glyph[] | undefined {
  const count = charactersOf(text).length;
  const widthEach = ink.area.width / ink.area.height / text.length;
  if (count === 0 || widthEach > 1.6 || (widthEach < 0.2 && count > 1)) return undefined;
  const { glyphs, tallest } = letteringOf(ink, 70);
  const mostTouching = glyphs.reduce(
    (sum, { area }) => sum + Math.max(1, Math.floor(area.width / (tallest * 0.42))),
    0,
  );
  return glyphs.length <= count * 1.25 + 1 && mostTouching >= count - 1 ? glyphs : undefined;
}
