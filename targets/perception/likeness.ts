import { centreOf, grow, type Point } from '../../artifacts-schema/geometry.ts';
import { isCaretShaped } from './changes.ts';
import { stepBetween, unknown } from './grey.ts';
import { neighbours, solidLine } from './lines.ts';
import { drawingOf, indexIn, type Drawing, type Mark } from './marks.ts';
import { gapAcross, gapDown } from './phrases.ts';
import { packed, type Pixels } from './pixels.ts';

/** `dimmed` has the picture's shapes in other ink, as a disabled control has. */
export type Likeness = 'same' | 'dimmed' | 'different';
export type Pattern = { pixels: Pixels; drawing: Drawing };

const { abs, min, max } = Math;
/** Enough of the frame around a place to tell a border from a glyph. */
const context = 48;
/** As a share of a mark's contrast. A comma and a full stop differ by twice this. */
const largestError = 0.24;
const largestTintChange = 64;
const largestHoverTint = 32;
const faintestBorder = 20;

/** A picture laid over a place in a frame; `under` turns an index in the first into one in the second. */
type Overlay = { wanted: Drawing; seen: Drawing; under: (index: number) => number };
type Fit = { likeness: Likeness; isInverted: boolean; compared: number };

/** Judges each mark by its worst pixel, so that no amount of agreement elsewhere outweighs one wrong glyph. */
export function likenessAt(frame: Pixels, pattern: Pattern, corner: Point): Likeness {
  if (everyPixel(frame, pattern, corner, (wanted, seen) => ((wanted ^ seen) & 0xffffff) === 0)) return 'same';
  const wanted = pattern.drawing;
  if (wanted.marks.length === 0) return 'different';
  const seen = drawingOf(
    frame,
    grow({ ...corner, width: pattern.pixels.width, height: pattern.pixels.height }, context),
  );
  const under = (index: number) =>
    (Math.floor(index / wanted.width) + context) * seen.width + (index % wanted.width) + context;
  const overlay = { wanted, seen, under };
  const fits = wanted.marks.map((mark) => fitOf(mark, overlay));
  const total = (counts: number[]) => counts.reduce((sum, count) => sum + count, 0);
  const isHidden =
    total(fits.map((fit) => fit.compared)) < total(wanted.marks.map((mark) => mark.pixels.length)) / 2;
  if (isHidden || fits.some((fit) => fit.likeness === 'different')) return 'different';
  if (hasExtraMarks(overlay, corner) || !keepsLines(overlay)) return 'different';
  if (fits.some((fit) => fit.likeness === 'dimmed')) return 'dimmed';
  return fits.some((fit) => fit.isInverted) || keepsTints(frame, pattern, corner, overlay)
    ? 'same'
    : 'dimmed';
}

function everyPixel(
  frame: Pixels,
  { pixels, drawing }: Pattern,
  corner: Point,
  agree: (wanted: number, seen: number, index: number) => boolean,
): boolean {
  const [wanted, seen] = [packed(pixels), packed(frame)];
  for (let y = 0; y < pixels.height; y++) {
    for (let x = max(0, -corner.x); x < pixels.width; x++) {
      const index = indexIn(drawing, x, y);
      if (drawing.levels[index] === unknown) continue;
      const there = seen[(corner.y + y) * frame.width + corner.x + x] ?? 0;
      if (!agree(wanted[y * pixels.width + x] ?? 0, there, index)) return false;
    }
  }
  return true;
}

/** Highlights and themes change ink and paper, which maps brightness along a straight line. */
function fitOf(mark: Mark, { wanted, seen, under }: Overlay): Fit {
  const pixels = mark.pixels.filter((pixel) => !seen.lines[under(pixel)]);
  const from = pixels.map((pixel) => wanted.levels[pixel] ?? 0);
  const to = pixels.map((pixel) => seen.levels[under(pixel)] ?? 0);
  const [darkest, lightest] = [from.reduce((a, b) => min(a, b), 255), from.reduce((a, b) => max(a, b), 0)];
  if (lightest - darkest < mark.contrast / 3) return { likeness: 'same', isInverted: false, compared: 0 };
  if (isOnOtherPaper(from, to)) return { likeness: 'same', isInverted: false, compared: pixels.length };
  const { gain, offset } = regress(from, to);
  const contrast = abs(gain) * (lightest - darkest);
  // Windows smooths text in linear light, which makes light text bolder than the same text dark.
  const fits =
    contrast >= 24 && (isStraight(from, to) || (gain < 0 && isStraight(from.map(lightOf), to.map(lightOf))));
  const ink = mean(from) > (darkest + lightest) / 2 ? darkest : lightest;
  const inkSeen =
    gain < 0 ? to.reduce((a, b) => (ink === lightest ? min(a, b) : max(a, b))) : ink * gain + offset;
  const likeness = !fits ? 'different' : isDimmed(gain, ink, inkSeen) ? 'dimmed' : 'same';
  return { likeness, isInverted: gain < 0, compared: pixels.length };
}

/** Hover tints only what lies around a check box, whose own border is faint. */
function isOnOtherPaper(from: number[], to: number[]): boolean {
  const first = from.findIndex((level, i) => level !== to[i]);
  const [paper = 0, tinted = 0] = [from[first], to[first]];
  const isKept = (level: number, i: number) => to[i] === level || (level === paper && to[i] === tinted);
  return abs(paper - tinted) <= largestHoverTint && from.every(isKept);
}

const lightOf = (level: number) => level ** 2.2;

function isStraight(from: number[], to: number[]): boolean {
  const { gain, offset } = regress(from, to);
  const range = from.reduce((a, b) => max(a, b)) - from.reduce((a, b) => min(a, b));
  return from.every(
    (level, i) => abs(level * gain + offset - (to[i] ?? 0)) <= abs(gain) * range * largestError,
  );
}

/** Selection also lowers contrast, but leaves the ink as it was or turns it white. */
export function isDimmed(gain: number, ink: number, inkSeen: number): boolean {
  if (abs(gain) >= 0.7 && abs(gain) <= 1 / 0.7) return false;
  const isFull = (level: number) => level <= 64 || level >= 228;
  return abs(ink - inkSeen) > 16 && !(gain < 0 && isFull(ink) && isFull(inkSeen) && abs(gain) > 0.4);
}

const mean = (values: number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

function regress(from: number[], to: number[]) {
  const [meanFrom, meanTo] = [mean(from), mean(to)];
  const covariance = mean(from.map((level, i) => (level - meanFrom) * ((to[i] ?? 0) - meanTo)));
  const gain = covariance / mean(from.map((level) => (level - meanFrom) ** 2));
  return { gain, offset: meanTo - gain * meanFrom };
}

/** Whether something is drawn where the picture is blank, as the end of "Philip" is beside "Phil". */
function hasExtraMarks({ wanted, seen, under }: Overlay, corner: Point): boolean {
  const blank = new Uint8Array(seen.levels.length);
  wanted.levels.forEach((level, index) => {
    if (level !== unknown && !wanted.lines[index]) blank[under(index)] = 1;
  });
  for (const mark of wanted.marks) for (const pixel of mark.pixels) blank[under(pixel)] = 0;
  const isEdge = (a: number, b: number) =>
    blank[a] && blank[b] && !seen.lines[b] && abs(stepBetween(seen.levels, a, b)) >= 40;
  const isLoneCaret = ({ area }: Mark) => {
    const bar = {
      x: area.x + 1 - corner.x,
      y: area.y - corner.y,
      width: area.width - 2,
      height: area.height,
    };
    return (
      isCaretShaped(bar) &&
      wanted.marks.every(
        (mark) => gapDown(mark.area, bar) > 0 || gapAcross(mark.area, bar) > bar.height * 0.75,
      )
    );
  };
  return seen.marks.some(
    (mark) =>
      mark.pixels.some((at) => isEdge(at, at + 1) || isEdge(at, at + seen.width)) && !isLoneCaret(mark),
  );
}

/** A border may change colour and thickness with focus, but has to be there. */
function keepsLines({ wanted, seen, under }: Overlay): boolean {
  const isEdgeNear = (at: number, step: number) =>
    [-3, -2, -1, 0, 1, 2].some((i) => abs(stepBetween(seen.levels, at + i * step, at + (i + 1) * step)) >= 5);
  const isHoverEdge = (at: number) =>
    neighbours(wanted.width).every((step) => abs(stepBetween(wanted.levels, at, at + step)) < faintestBorder);
  return wanted.lines.every(
    (flags, index) =>
      !(flags & solidLine) ||
      isHoverEdge(index) ||
      isEdgeNear(under(index), 1) ||
      isEdgeNear(under(index), seen.width),
  );
}

/** Brightness alone would take a red lamp for a green one. Selection tints the paper, and with it everything. */
function keepsTints(
  frame: Pixels,
  pattern: Pattern,
  corner: Point,
  { wanted, seen, under }: Overlay,
): boolean {
  const tint = (colour: number, shift: number) => ((colour >> shift) & 255) - ((colour >> 8) & 255);
  const isKept = (a: number, b: number) =>
    max(abs(tint(a, 0) - tint(b, 0)), abs(tint(a, 16) - tint(b, 16))) <= largestTintChange;
  const papers = new Set(wanted.marks.map(({ area }) => indexIn(wanted, area.x - 1, centreOf(area).y)));
  const isSelectionChanged = !everyPixel(
    frame,
    pattern,
    corner,
    (a, b, index) => !papers.has(index) || isKept(a, b),
  );
  const isLine = (index: number) => Boolean(wanted.lines[index] || seen.lines[under(index)]);
  return (
    isSelectionChanged || everyPixel(frame, pattern, corner, (a, b, index) => isKept(a, b) || isLine(index))
  );
}
