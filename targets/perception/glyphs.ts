import { union, type Rect } from '../../artifacts-schema/geometry.ts';
import { inkAt, type Ink } from './ink.ts';
import { takeConnected } from './marks.ts';
import { bottomOf, gapAcross } from './phrases.ts';

/** One character's ink. `area` is measured within the phrase, and leaves out dots and accents above it. */
export type Glyph = { area: Rect; accents: number; at: (x: number, y: number) => number };
/** `strokes` is how many are crossed by a line a little above the baseline; `dots` float above the letters. */
export type Lettering = {
  glyphs: Glyph[];
  baseline: number;
  tallest: number;
  threshold: number;
  strokes: number;
  dots: number;
};

/** Smoothing joins neighbours faintly, and thin strokes are faint too, so no one threshold suits all text. */
const thresholds = [100, 70, 130, 160];

/** The ways to split a phrase into glyphs, the likeliest first. */
export function letteringsOf(ink: Ink): Lettering[] {
  const plain = thresholds.map((threshold) => letteringOf(ink, threshold));
  return [...plain, ...plain.slice(0, 2).flatMap((lettering) => cutsOf(ink, lettering))];
}

/** Serifs join glyphs outright. Each of these has one more wide glyph cut at its thinnest. */
function cutsOf(ink: Ink, lettering: Lettering): Lettering[] {
  const { glyphs, tallest } = lettering;
  const cuts = glyphs.flatMap((glyph) =>
    glyph.area.width > Math.max(8, tallest * 1.15) ? [thinnestColumn(glyph)] : [],
  );
  const [cut] = cuts.toSorted((a, b) => a.weight - b.weight);
  if (!cut || cut.weight > tallest / 8) return [];
  const amounts = ink.amounts.map((amount, i) => (i % ink.area.width === cut.x ? 0 : amount));
  const next = letteringOf({ ...ink, amounts }, lettering.threshold);
  return next.glyphs.length === glyphs.length + 1 ? [next, ...cutsOf({ ...ink, amounts }, next)] : [];
}

function thinnestColumn({ area, at }: Glyph) {
  const weightOf = (x: number) =>
    Array.from({ length: area.height }, (_, y) => at(x, y)).reduce((a, b) => a + b);
  const inner = Array.from({ length: area.width - 6 }, (_, i) => ({
    x: area.x + i + 3,
    weight: weightOf(i + 3),
  }));
  return inner.reduce((a, b) => (b.weight < a.weight ? b : a));
}

export function letteringOf(ink: Ink, threshold = 100): Lettering {
  const pieces = piecesOf(ink, threshold);
  const glyphs = stack(pieces).map((pieces) => glyphOf(ink, pieces));
  const tall = glyphs.filter(({ area }) => area.height >= ink.area.height * 0.45);
  const bottoms = tall.map(({ area }) => bottomOf(area)).toSorted((a, b) => a - b);
  const baseline = bottoms[(bottoms.length - 1) >> 1] ?? ink.area.height;
  const tallest = baseline - Math.min(...tall.map(({ area }) => area.y), baseline);
  const dots = pieces.filter(
    (piece) => bottomOf(piece) <= baseline - tallest * 0.72 && piece.width <= tallest * 0.45,
  ).length;
  return {
    glyphs,
    dots,
    threshold,
    baseline,
    tallest,
    strokes: strokesOnRow(ink, baseline - Math.round(tallest * 0.4)),
  };
}

function strokesOnRow(ink: Ink, y: number): number {
  let [strokes, peak, valley] = [0, 0, 0];
  for (let x = 0; x <= ink.area.width; x++) {
    const amount = inkAt(ink, x, y);
    if (peak > 0 && amount <= peak * 0.7) [strokes, peak, valley] = [strokes + 1, 0, amount];
    else if (amount >= 128 && amount * 0.7 >= valley) peak = Math.max(peak, amount);
    else valley = Math.min(valley, amount);
  }
  return strokes;
}

function spanOf(values: number[]): [first: number, length: number] {
  const first = values.reduce((a, b) => Math.min(a, b));
  return [first, values.reduce((a, b) => Math.max(a, b)) - first + 1];
}

function piecesOf(ink: Ink, threshold: number): Rect[] {
  const width = ink.area.width + 2;
  const set = new Uint8Array(width * (ink.area.height + 2));
  for (let y = 0; y < ink.area.height; y++)
    for (let x = 0; x < ink.area.width; x++)
      if (inkAt(ink, x, y) >= threshold) set[(y + 1) * width + x + 1] = 1;
  const pieces: Rect[] = [];
  for (let at = set.indexOf(1); at >= 0; at = set.indexOf(1, at)) {
    const dots = takeConnected(set, at, width);
    const [columns, rows] = [dots.map((i) => (i % width) - 1), dots.map((i) => Math.floor(i / width) - 1)];
    const [[x, across], [y, down]] = [spanOf(columns), spanOf(rows)];
    pieces.push({ x, y, width: across, height: down });
  }
  return pieces;
}

/** Pieces above or inside one another are one glyph. */
function stack(pieces: Rect[]): Rect[][] {
  const stacks: Rect[][] = [];
  for (const piece of pieces.toSorted((a, b) => b.height - a.height)) {
    const overlap = (pieces: Rect[]) =>
      -gapAcross(pieces.reduce(union), piece) / Math.min(piece.width, pieces.reduce(union).width);
    const [best] = stacks
      .filter((pieces) => overlap(pieces) >= 0.6)
      .toSorted((a, b) => overlap(b) - overlap(a));
    if (best) best.push(piece);
    else stacks.push([piece]);
  }
  return stacks.toSorted((a, b) => a.reduce(union).x - b.reduce(union).x);
}

function glyphOf(ink: Ink, pieces: Rect[]): Glyph {
  const top = pieces[0]?.y ?? 0;
  const body = pieces.filter((piece) => bottomOf(piece) > top);
  const area = body.reduce(union);
  return {
    area,
    accents: pieces.length - body.length,
    at: (x, y) => inkAt(ink, area.x + x, area.y + y) / 255,
  };
}
