import {
  aspectOf,
  hasInkedCentre,
  inset,
  insets,
  isMarkedZero,
  reach,
  rowsOf,
  weightOf,
} from './glyph-shape.ts';
import type { Glyph, Lettering } from './glyphs.ts';
import { bottomOf } from './phrases.ts';
import { pitchBetween, type Typeface } from './typeface.ts';

/** `hasCapitals` says that the tallest glyphs beside it are of full height. */
type Place = {
  glyph: Glyph;
  hasCapitals: boolean;
  index: number;
  lettering: Lettering;
  typeface: () => Typeface;
};

const { max, min, round } = Math;

/** Characters that OCR tells apart by their neighbours, which in an identifier is a guess. Shape decides here. */
const families: [members: string, decide: (place: Place) => string][] = [
  ['0Oo', ringOf],
  ['1lI|', strokeOf],
  ['5Ss', (place) => (isShort(place) ? 's' : fiveOrS(place.glyph))],
  ['i', dottedOrNot],
  [
    'pP',
    ({ glyph, lettering, hasCapitals }) =>
      bottomOf(glyph.area) > lettering.baseline + 1 ? 'p' : hasCapitals ? 'P' : 'pP',
  ],
  ['8B', ({ glyph }) => eightOrB(glyph)],
  ['.,', stopOrComma],
  ...['aA', 'cC', 'uU', 'vV', 'wW', 'xX', 'zZ'].map((pair): [string, (place: Place) => string] => [
    pair,
    (place) => (isShort(place) ? pair.charAt(0) : place.hasCapitals ? pair.charAt(1) : pair),
  ]),
];

export const familyOf = (character: string): string =>
  families.find(([members]) => members.includes(character))?.[0] ?? character;

/** The characters that a glyph read as `character` may be. */
export function possibleCharacters(character: string, place: Place): string {
  // The model has hardly met a dotted or slashed zero.
  if (/[DBQe689]/.test(character) && place.hasCapitals && !isShort(place) && isMarkedZero(place.glyph))
    return '0';
  if (/[ilrtf]/.test(character) && hasTwoStems(place)) return '\ufffd';
  return families.find(([members]) => members.includes(character))?.[1](place) ?? character;
}

/** In large type a round letter dips below the baseline, which does not make it a capital. */
function isShort({ glyph: { accents, area }, lettering: { baseline, tallest } }: Place): boolean {
  const dip = max(0, min(bottomOf(area) - baseline, Math.floor(tallest / 16)));
  return accents === 0 && area.height - dip <= tallest * 0.8;
}

/** The tail of a small comma is very faint. */
function stopOrComma({ glyph, lettering }: Place): string {
  const below = lettering.baseline - glyph.area.y;
  return bottomOf(glyph.area) > lettering.baseline ||
    weightOf(glyph, below) + weightOf(glyph, below + 1) >= 0.25
    ? ','
    : '.,';
}

/** What was read as one stroke may be two that touch, or a "ü". */
function hasTwoStems({ glyph, index, lettering: { glyphs, tallest } }: Place): boolean {
  // The next letter may stand under the hook of an f.
  const width = min(glyph.area.width, (glyphs[index + 1]?.area.x ?? Infinity) - glyph.area.x);
  const own = { ...glyph, area: { ...glyph.area, width } };
  return width - reach(own, 'left', 0.6, 0.6) - reach(own, 'right', 0.6, 0.6) > tallest * 0.42;
}

function ringOf(place: Place): string {
  const { glyph, hasCapitals, typeface } = place;
  if (isShort(place)) return 'o';
  const aspect = aspectOf(glyph);
  const isBroken =
    aspect < 0.5 || max(...insets(glyph, 'left', 0.4, 0.6), ...insets(glyph, 'right', 0.4, 0.6)) > 1.5;
  if (isBroken) return '0Oo';
  if (hasInkedCentre(glyph) && aspect < 0.82) return '0';
  // With nothing taller beside it, a ring may be a small letter among others.
  const letter = hasCapitals ? 'O' : 'Oo';
  if (aspect >= 0.82) return letter;
  if (typeface() === 'marked zeros') return 'O';
  return aspect <= 0.76 && typeface() === 'proportional' ? '0' : `0${letter}`;
}

function strokeOf(place: Place): string {
  const { glyph } = place;
  const juts = (side: 'left' | 'right', from: number, to: number) =>
    reach(glyph, side, 0.55, 0.65) - reach(glyph, side, from, to) >= 0.6;
  const [flag, topRight] = [juts('left', 0, 0.35), juts('right', 0, 0.2)];
  const [footLeft, footRight] = [juts('left', 0.85, 1), juts('right', 0.85, 1)];
  if (topRight) return flag && footLeft && footRight ? 'I' : '1lI';
  if (flag && footLeft && footRight) return oneOrSerifL(place);
  if (flag && footRight && reach(glyph, 'left', 0.85, 1) > reach(glyph, 'left', 0.55, 0.65)) return 'l';
  const hasFaintFoot = weightOf(glyph, glyph.area.height - 1) > 1.2 * weightOf(glyph, glyph.area.height >> 1);
  if (hasFaintFoot || footLeft || footRight)
    return standsApart(place) && footLeft === footRight ? '1' : '1lI';
  return flag ? '1' : 'lI|';
}

/** Digits all take the same room, so a narrow one is further from the next than a narrow letter would be. */
function standsApart({ glyph, index, lettering }: Place): boolean {
  const { glyphs, tallest } = lettering;

  const beside = [glyphs[index - 1], glyphs[index + 1]].filter((other) => other !== undefined);
  const isDigitSized = ({ area }: Glyph) =>
    area.width <= tallest * 0.75 && area.width >= tallest * 0.45 && area.height >= tallest - 1;
  const pitches = beside.filter(isDigitSized).map((other) => pitchBetween(glyph, other));
  const digitPitches = glyphs.flatMap((one, i) => {
    const next = glyphs[i + 1];
    return next && isDigitSized(one) && isDigitSized(next) ? [pitchBetween(one, next)] : [];
  });
  return pitches.length > 0 && digitPitches.length > 0 && min(...pitches) >= max(...digitPitches) - 0.5;
}

/** How far below the top of the stem the tip of its flag hangs. */
function droopOf(glyph: Glyph): number {
  const rows = rowsOf(glyph, 0, 0.35);
  const tip = Math.floor(reach(glyph, 'left', 0, 0.35));
  const amounts = rows.map((y) => glyph.at(tip, y) + glyph.at(tip - 1, y));
  const centre = amounts.reduce((sum, amount, y) => sum + amount * y, 0) / amounts.reduce((a, b) => a + b);
  return centre - max(0, 1 - weightOf(glyph, 0) / weightOf(glyph, glyph.area.height >> 1));
}

/** The flag of a one droops, unless it is very small; that of an l is level, and higher than digits reach. */
function oneOrSerifL(place: Place): string {
  const { glyph, index, lettering, typeface } = place;
  const aspect = aspectOf(glyph);
  // The dot of an i before it would pass for a flag.
  if (lettering.glyphs[index - 1]?.accents) return '1l';
  if (aspect < 0.38) return standsApart(place) ? '1' : '1l';
  if (droopOf(glyph) >= 0.58) return '1';
  const others = lettering.glyphs.filter(
    (other) => other !== glyph && other.area.height > lettering.tallest * 0.8,
  );
  if (others.length === 0) return '1l';
  if (others.every((other) => other.area.y > glyph.area.y)) return 'l1';
  const isSturdy = weightOf(glyph, glyph.area.height >> 1) >= glyph.area.height * 0.1;
  return isSturdy && aspect >= 0.52 && typeface() !== 'fixed width' ? '1' : '1l';
}

/** A five has a square shoulder, or a slanted hairline; an S has a round, full one. */
function fiveOrS(glyph: Glyph): string {
  if (glyph.accents > 0) return '5S';
  const shoulder = (inset(glyph, 0, 'left') - reach(glyph, 'left', 0.15, 0.3)) / glyph.area.height;
  const neck =
    min(...rowsOf(glyph, 0.1, 0.25).map((y) => weightOf(glyph, y, glyph.area.width >> 1))) /
    glyph.area.height;
  return shoulder <= 0.05 ? '5' : shoulder >= 0.09 && neck >= 0.095 ? 'S' : '5S';
}

/** The model reads a t or an l as an i, which has a break under its dot. */
function dottedOrNot({ glyph }: Place): string {
  const weights = rowsOf(glyph, 0.1, 0.4).map((y) => weightOf(glyph, y, glyph.area.width));
  const stem = weightOf(glyph, round(glyph.area.height * 0.6), glyph.area.width);
  if (glyph.accents > 0 || min(...weights) < stem * 0.8) return 'i';
  const isCrossed = max(...weights) > stem * 1.8 && weightOf(glyph, 0) < stem * 1.4;
  return isCrossed ? 't' : 'il';
}

/** A B has a straight back and square corners on the left. */
function eightOrB(glyph: Glyph): string {
  const corners = max(inset(glyph, 0, 'left'), inset(glyph, glyph.area.height - 1, 'left'));
  const rounding = corners - reach(glyph, 'left', 0.15, 0.85);
  return rounding <= 0.25 ? 'B' : rounding >= 0.6 ? '8' : '8B';
}
