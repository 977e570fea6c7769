import { areaOf, grow, intersection, type Rect, union } from '../../artifacts-schema/geometry.ts';
import { differingAreas } from './changes.ts';
import { type Drawing, drawingOf, indexIn, type Mark } from './marks.ts';
import { bottomOf, gapDown } from './phrases.ts';
import { boundsOf, clip, type Pixels } from './pixels.ts';

/** Whether a pixel is on a border depends on no pixel that is further off than this. */
const reach = 56;
/** Beyond this share of a frame, it is as quick to start afresh. */
const mostRedrawn = 0.7;

/** A drawing, and the bands across it in which it differs from the one before. */
export type Redrawing = { drawing: Drawing; bands: Rect[] };

/** The rows that a change can affect, joined where their surroundings would overlap. */
function bandsAround(changes: Rect[], frame: Pixels): Rect[] {
  const bands: Rect[] = [];
  for (const change of changes.toSorted((a, b) => a.y - b.y)) {
    const band = clip(frame, grow({ ...change, x: 0, width: frame.width }, reach));
    const last = bands.at(-1);
    if (band && last && gapDown(last, band) <= 2 * reach) bands[bands.length - 1] = union(last, band);
    else if (band) bands.push(band);
  }
  return bands;
}

const surroundingsOf = (band: Rect, frame: Pixels) => clip(frame, grow(band, reach)) ?? band;

/** Brings one band of a drawing up to date. False if a mark, such as a photograph, runs too far out of it. */
function redrawBand(drawing: Drawing, frame: Pixels, band: Rect): boolean {
  const around = surroundingsOf(band, frame);
  const fresh = drawingOf(frame, around);
  const isInBand = ({ area }: Mark) => intersection(area, band) !== undefined;
  const runsOut = ({ area }: Mark) =>
    (around.y > 0 && area.y <= around.y + 1) ||
    (bottomOf(around) < frame.height && bottomOf(area) >= bottomOf(around) - 1);
  const marks = fresh.marks.filter(isInBand);
  if ([...marks, ...drawing.marks.filter(isInBand)].some(runsOut)) return false;

  const rimmed = grow(band, 1);
  const [from, to] = [indexIn(fresh, rimmed.x, rimmed.y), indexIn(fresh, rimmed.x, bottomOf(rimmed))];
  const shift = indexIn(drawing, rimmed.x, rimmed.y) - from;
  drawing.levels.set(fresh.levels.subarray(from, to), from + shift);
  drawing.lines.set(fresh.lines.subarray(from, to), from + shift);
  drawing.marks = [
    ...drawing.marks.filter((mark) => !isInBand(mark)),
    ...marks.map((mark) => ({ ...mark, pixels: mark.pixels.map((pixel) => pixel + shift) })),
  ].toSorted((a, b) => (a.pixels[0] ?? 0) - (b.pixels[0] ?? 0));
  return true;
}

/**
 * The drawing of a whole frame, from that of an earlier one and the rows that differ. Nothing if too much does.
 * The pixels say what changed: not every desktop sends damage events, and a missed one would leave a stale control.
 */
export function redrawingOf(frame: Pixels, earlier: Pixels, old: Drawing): Redrawing | undefined {
  const bands = bandsAround(differingAreas(earlier, frame), frame);
  const work = bands.reduce((sum, band) => sum + areaOf(surroundingsOf(band, frame)), 0);
  if (work > mostRedrawn * areaOf(boundsOf(frame))) return undefined;
  const drawing = { ...old, levels: old.levels.slice(), lines: old.lines.slice() };
  return bands.every((band) => redrawBand(drawing, frame, band)) ? { drawing, bands } : undefined;
}
