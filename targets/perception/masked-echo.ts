import { grow, intersection, type Rect } from '../../artifacts-schema/geometry.ts';
import { withoutCaret } from './adornments.ts';
import { changedAreas } from './changes.ts';
import { inkAt, inkOf, trimmed, type Ink } from './ink.ts';
import { drawingOf } from './marks.ts';
import { phrasesOf } from './phrases.ts';
import { clip, type Pixels } from './pixels.ts';

export type Echo = 'plain' | 'masked' | 'none' | 'unsure';

const { abs, max, min, round } = Math;
/** Enough around a change to tell a field's border from its text. */
const context = 32;

/**
 * What typing `typed` drew. One masked run decides it, whatever else changed meanwhile;
 * `plain` needs new text of about the right length.
 */
export function echoOf(before: Pixels, after: Pixels, typed: string): Echo {
  const characters = Array.from(typed.trim());
  const drawn = changedAreas(before, after).flatMap((area) => newInk(before, after, area));
  if (drawn.length === 0) return 'none';
  if (before.width !== after.width || before.height !== after.height || characters.length === 0)
    return 'unsure';
  const verdicts = drawn.map((ink) => judge(ink, characters));
  return (['masked', 'unsure', 'plain'] as const).find((echo) => verdicts.includes(echo)) ?? 'unsure';
}

/** The phrases in a changed area that were not there before. A focus ring takes in much that was. */
function newInk(before: Pixels, after: Pixels, changed: Rect): Ink[] {
  const inkIn = (frame: Pixels) => {
    const around = clip(frame, grow(changed, context));
    if (!around) return [];
    const drawing = drawingOf(frame, around);
    const marks = drawing.marks.filter((mark) => intersection(mark.area, changed));
    return phrasesOf(drawing, marks)
      .map((phrase) => withoutCaret(inkOf(drawing, phrase)))
      .map((ink) =>
        trimmed(
          ink,
          max(0, changed.x - ink.area.x),
          min(ink.area.width, changed.x + changed.width - ink.area.x),
        ),
      )
      .filter(({ area }) => area.width > 2 && area.height > 2);
  };
  const old = inkIn(before);
  const isOld = (ink: Ink) =>
    old.some(
      ({ area, amounts }) =>
        area.x === ink.area.x && area.y === ink.area.y && Buffer.compare(amounts, ink.amounts) === 0,
    );
  return inkIn(after).filter((ink) => !isOld(ink));
}

/** Nothing, if this ink cannot be the echo. */
function judge(ink: Ink, characters: string[]): Echo | undefined {
  const { width, height } = ink.area;
  const isVaried = new Set(characters).size > 1;
  const repeat = repeatOf(ink);
  const glyph = repeat ? middleGlyph(ink, repeat.pitch) : ink;
  const isMaskShaped = looksLikeMask(glyph);
  if (repeat) {
    const count = Math.ceil(width / repeat.pitch);
    const isExact = repeat.error < 0.04;
    if (isMaskShaped && (isVaried ? isExact || count >= 3 : isSolid(glyph))) return 'masked';
    if (isVaried && isExact && count >= min(characters.length, 8) && glyph.area.width > 3) return 'masked';
  }
  if (characters.length === 1 && isSolid(ink) && width >= height * 0.6 && width <= height * 1.5)
    return 'masked';
  if (isMaskShaped) return 'unsure';
  // An asterisk that the caret has cut into has no telling shape left, only its size.
  const isLoneSpeck =
    characters.length === 1 && height <= 8 && width <= 1.5 * height && width >= height * 0.7;
  if (isLoneSpeck || height <= 5) return 'unsure';
  const widthEach = width / height / characters.length;
  const mayOverflow = width / height >= 5;
  return widthEach <= 2 && (widthEach >= 0.25 || mayOverflow) ? 'plain' : undefined;
}

/** The distance at which the ink repeats itself, if it does. */
export function repeatOf(ink: Ink): { pitch: number; error: number } | undefined {
  const { width, height } = ink.area;
  const pitches = Array.from({ length: 3 * height + 4 }, (_, i) => i + max(4, round(height / 2)));
  const repeats = pitches
    .filter((pitch) => width - pitch >= max(3, min(pitch, height) / 2))
    .map((pitch) => ({ pitch, error: shiftError(ink, pitch) }));
  return repeats.find(({ error }) => error < 0.04) ?? repeats.find(({ error }) => error < 0.2);
}

/** How far the worst glyph is from the next. Glyphs placed at fractions of a pixel are one more or less apart. */
function shiftError(ink: Ink, pitch: number): number {
  const compared = ink.area.width - pitch;
  let worst = 0;
  for (let x = 0; x < compared && worst < 1; x += pitch) {
    const from = max(0, min(x, compared - pitch));
    const to = min(from + pitch, compared);
    const errors = [0, -1, 1].map(
      (slip) => difference(ink, from, to, (column) => column + pitch + slip) + abs(slip) * 0.05,
    );
    worst = max(worst, min(...errors));
  }
  return worst;
}

function difference(ink: Ink, from: number, to: number, counterpart: (x: number) => number): number {
  let [unlike, all] = [0, 1];
  for (let y = 0; y < ink.area.height; y++) {
    for (let x = from; x < to; x++) {
      const [a, b] = [inkAt(ink, x, y), inkAt(ink, counterpart(x), y)];
      unlike += abs(a - b);
      all += a + b;
    }
  }
  return unlike / all;
}

/** One whole glyph of a run whose first may be scrolled half out of sight. */
function middleGlyph(ink: Ink, pitch: number): Ink {
  const weight = (x: number) =>
    Array.from({ length: ink.area.height }, (_, y) => inkAt(ink, x, y)).reduce((a, b) => a + b);
  const weights = Array.from({ length: pitch }, (_, x) => weight(x));
  const start = ink.area.width < 2 * pitch ? 0 : weights.indexOf(min(...weights));
  return trimmed(ink, start, start + pitch);
}

/** Bullets and asterisks are about as wide as tall, symmetrical, and inked at the centre. */
function looksLikeMask(glyph: Ink): boolean {
  const { width, height } = glyph.area;
  if (height < 3 || width < height * 0.75 || width > height * 1.5) return false;
  const centre = max(
    inkAt(glyph, width >> 1, height >> 1),
    inkAt(glyph, (width - 1) >> 1, (height - 1) >> 1),
  );
  return (
    centre >= 110 &&
    min(...[0, 1, 2].map((slip) => difference(glyph, 0, width, (x) => width - slip - x))) < 0.25
  );
}

const isSolid = ({ amounts }: Ink) => amounts.reduce((sum, amount) => sum + amount, 0) / amounts.length > 140;
