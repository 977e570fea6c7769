import { centreOf } from '../../artifacts-schema/geometry.ts';
import type { Glyph, Lettering } from './glyphs.ts';
import { bottomOf } from './phrases.ts';

/** In a fixed-width font the letter O is as narrow as a zero is elsewhere, and its own zero is usually marked. */
export type Typeface = 'marked zeros' | 'fixed width' | 'proportional';
/** `hasCapitals` says that the tallest glyphs beside it are of full height. */
type Place = {
  glyph: Glyph;
  hasCapitals: boolean;
  index: number;
  lettering: Lettering;
  typeface: () => Typeface;
};

const { abs, max, min, round } = Math;

/** Characters that OCR tells apart by their neighbours, which in an identifier is a guess. Shape decides here. */
const families: [members: string, decide: (place: Place) => string][] = [
  ['0Oo', ringOf],
  ['1lI|', strokeOf],
  ['5Ss', (place) => (isShort(place) ? 's' : fiveOrS(place.glyph))],
  ['i', dottedOrNot],
  ['8B', ({ glyph }) => eightOrB(glyph)],
  ['.,', ({ glyph, lettering }) => (bottomOf(glyph.area) > lettering.baseline ? ',' : '.,')],
  ...['cC', 'vV', 'wW', 'xX', 'zZ'].map((pair): [string, (place: Place) => string] => [
    pair,
    (place) => (isShort(place) ? pair.charAt(0) : place.hasCapitals ? pair.charAt(1) : pair),
  ]),
];

export const familyOf = (character: string): string =>
  families.find(([members]) => members.includes(character))?.[0] ?? character;

/** The characters that a glyph read as `character` may be. */
export const possibleCharacters = (character: string, place: Place): string =>
  families.find(([members]) => members.includes(character))?.[1](place) ?? character;

const isShort = ({ glyph, lettering }: Place) =>
  glyph.accents === 0 && glyph.area.height <= lettering.tallest * 0.8;

/** How far in from a side the ink starts on one row, in fractions of a pixel. */
function inset({ area, at }: Glyph, y: number, side: 'left' | 'right'): number {
  const amount = (steps: number) => at(side === 'left' ? steps : area.width - 1 - steps, y);
  let steps = 0;
  while (steps < area.width && amount(steps) < 0.39) steps++;
  return steps + 1 - amount(steps) - (steps > 0 ? amount(steps - 1) : min(0.39, amount(-1)));
}

const rowsOf = ({ area }: Glyph, from: number, to: number) =>
  Array.from({ length: area.height }, (_, y) => y).filter(
    (y) => y >= round(from * (area.height - 1)) && y <= round(to * (area.height - 1)),
  );
const insets = (glyph: Glyph, side: 'left' | 'right', from: number, to: number) =>
  rowsOf(glyph, from, to).map((y) => inset(glyph, y, side));
const reach = (glyph: Glyph, side: 'left' | 'right', from: number, to: number) =>
  min(...insets(glyph, side, from, to));
const aspectOf = (glyph: Glyph) =>
  (glyph.area.width - reach(glyph, 'left', 0, 1) - reach(glyph, 'right', 0, 1)) / glyph.area.height;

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

const hasInkedCentre = ({ area, at }: Glyph) =>
  [area.width >> 1, (area.width - 1) >> 1].some((x) =>
    [area.height >> 1, (area.height - 1) >> 1].some((y) => at(x, y) >= 0.45),
  );

export function isMarkedZero(glyph: Glyph): boolean {
  const { width, height } = glyph.area;
  const bulges = (side: 'left' | 'right') => {
    const waist = max(...insets(glyph, side, 0.3, 0.7));
    return (
      waist - reach(glyph, side, 0, 1) <= 0.4 &&
      min(inset(glyph, 0, side), inset(glyph, height - 1, side)) >= waist + 0.6
    );
  };
  return (
    height >= 8 &&
    width >= 5 &&
    width < height * 0.85 &&
    hasInkedCentre(glyph) &&
    bulges('left') &&
    bulges('right')
  );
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

const weightOf = ({ area, at }: Glyph, y: number) =>
  Array.from({ length: area.width + 2 }, (_, x) => at(x - 1, y)).reduce((a, b) => a + b);

/** Digits all take the same room, so a narrow one is further from the next than a narrow letter would be. */
function standsApart({ glyph, index, lettering }: Place): boolean {
  const { glyphs, tallest } = lettering;
  const middle = ({ area }: Glyph) => area.x + area.width / 2;
  const beside = [glyphs[index - 1], glyphs[index + 1]].filter((other) => other !== undefined);
  const isDigitSized = ({ area }: Glyph) =>
    area.width <= tallest * 0.75 && area.width >= tallest * 0.45 && area.height >= tallest - 1;
  const pitches = beside.filter(isDigitSized).map((other) => abs(middle(other) - middle(glyph)));
  return pitches.length > 0 && min(...pitches) >= tallest * 0.74;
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
  const { glyph, lettering, typeface } = place;
  const aspect = aspectOf(glyph);
  if (aspect < 0.38) return standsApart(place) ? '1' : '1l';
  if (droopOf(glyph) >= 0.7) return '1';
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
  const neck = min(...rowsOf(glyph, 0.1, 0.25).map((y) => weightOf(glyph, y))) / glyph.area.height;
  return shoulder <= 0.05 ? '5' : shoulder >= 0.09 && neck >= 0.095 ? 'S' : '5S';
}

/** The model reads a t or an l as an i, which has a break under its dot. */
function dottedOrNot(place: Place): string {
  const { glyph } = place;
  const weights = rowsOf(glyph, 0.1, 0.4).map((y) => weightOf(glyph, y));
  const stem = weightOf(glyph, round(glyph.area.height * 0.6));
  if (glyph.accents > 0 || isShort(place) || min(...weights) < stem * 0.8) return 'i';
  const isCrossed = max(...weights) > stem * 1.8 && weightOf(glyph, 0) < stem * 1.4;
  return isCrossed ? 't' : 'il';
}

/** A B has a straight back and square corners on the left. */
function eightOrB(glyph: Glyph): string {
  const corners = max(inset(glyph, 0, 'left'), inset(glyph, glyph.area.height - 1, 'left'));
  const rounding = corners - reach(glyph, 'left', 0.15, 0.85);
  return rounding <= 0.25 ? 'B' : rounding >= 0.6 ? '8' : '8B';
}

/** What the lettering of about this height in a window says of its font. */
export function typefaceOf(letterings: Lettering[], tallest: number): Typeface {
  const alike = letterings.filter((lettering) => abs(lettering.tallest - tallest) <= 1);
  if (
    alike.some(({ glyphs }) =>
      glyphs.some((glyph) => glyph.area.height >= tallest - 1 && isMarkedZero(glyph)),
    )
  )
    return 'marked zeros';
  return alike.some(hasWideI) ? 'fixed width' : 'proportional';
}

function hasWideI({ glyphs, tallest }: Lettering): boolean {
  const isEvenlyNarrow = glyphs.every(({ area }) => area.width <= tallest * 0.95);
  return (
    isEvenlyNarrow &&
    glyphs.some((glyph, index) => {
      const pitches = [glyphs[index - 1], glyphs[index + 1]].map((other) =>
        other ? abs(centreOf(other.area).x - centreOf(glyph.area).x) : 0,
      );
      const { width } = glyph.area;
      return (
        glyph.accents === 1 &&
        width >= tallest * 0.5 &&
        width <= tallest * 0.8 &&
        pitches.every((pitch) => pitch >= tallest * 0.65 && pitch <= tallest)
      );
    })
  );
}
