import type { Point, Rect } from '../../artifacts-schema/geometry.ts';
import { findRescaled, type Found } from './find-rescaled.ts';
import { brightness, stepBetween } from './grey.ts';
import { likenessAt, type Likeness } from './likeness.ts';
import { drawingOfPicture, type Drawing } from './marks.ts';
import { oncePerFrame, packed, type Pixels } from './pixels.ts';

/** Two neighbouring pixels, as offsets in the frame, that differ in the picture. */
type Probe = { from: number; to: number; step: number; mark: number };
export type Place = { area: Rect; likeness: Likeness };

const { abs } = Math;
const mostProbes = 96;
export const widestMargin = 32;
/** Callers only tell none, one and several apart, and a plain pattern can match everywhere. */
const mostPlaces = 200;

/**
 * Every place that shows `picture`, whose transparent pixels are not compared.
 * Given the picture's `point`, a search that finds nothing like it goes on, far more slowly, in other sizes and fonts.
 */
export async function findPicture(frame: Pixels, picture: Pixels, point?: Point): Promise<Found[]> {
  const places = placesLike(frame, picture);
  if (places.length === 0 && point) return findRescaled(frame, picture, point);
  return places.filter((place) => place.likeness === 'same').map((place) => place.area);
}

const drawingFor = oncePerFrame(drawingOfPicture);
const searchIn = oncePerFrame((frame) => oncePerFrame((picture) => search(frame, picture)));

/** The places that show the picture at its own size, dimmed or not. */
export const placesLike = (frame: Pixels, picture: Pixels): Place[] => searchIn(frame)(picture);

function search(frame: Pixels, picture: Pixels): Place[] {
  const drawing = drawingFor(picture);
  const places: Place[] = [];
  for (const corner of candidates(frame, picture, probesOf(drawing, frame.width), leftMargin(drawing))) {
    const likeness = likenessAt(frame, { pixels: picture, drawing }, corner);
    if (likeness !== 'different')
      places.push({ area: { ...corner, width: picture.width, height: picture.height }, likeness });
    if (places.length === mostPlaces) break;
  }
  return places;
}

/** The sharpest edges of whole marks, which survive any highlight; failing those, whatever edges there are. */
function probesOf({ marks, lines, levels, width }: Drawing, frameWidth: number): Probe[] {
  const whole = marks.filter((mark) => !mark.isCut);
  const linePixels = () => [{ pixels: [...lines.keys()].filter((at) => lines[at]), contrast: 16 }];
  const sources = whole.length > 0 ? whole : marks.length > 0 ? marks : linePixels();
  const inFrame = (at: number) => (Math.floor(at / width) - 1) * frameWidth + (at % width) - 1;
  const probes: Probe[] = [];
  sources.forEach(({ pixels, contrast }, mark) => {
    for (const at of pixels) {
      for (const next of [at + 1, at + width]) {
        const step = stepBetween(levels, at, next);
        if (abs(step) < contrast / 2 || (marks.length > 0 && lines[next])) continue;
        probes.push({ from: inFrame(at), to: inFrame(next), step, mark });
      }
    }
  });
  const stride = Math.ceil(probes.length / mostProbes);
  return probes.filter((_, index) => index % stride === 0);
}

/** The blank before a label may lie beyond the window's edge. On the right, the edge may have cut a word off. */
function leftMargin({ marks }: Drawing): number {
  const blank = marks.reduce((least, mark) => Math.min(least, mark.area.x), Infinity);
  return blank <= widestMargin ? blank : 0;
}

function* candidates(frame: Pixels, picture: Pixels, probes: Probe[], overhang: number): Generator<Point> {
  const [first, last] = [probes[0], probes.at(-1)];
  if (!first || !last) return;
  const colours = packed(frame);
  for (let y = 0; y + picture.height <= frame.height; y++) {
    const start = y * frame.width;
    const end = start + frame.width - picture.width;
    for (let at = start - overhang; (at = nextEdge(colours, at, end, first, last)) <= end; at++) {
      if (passes(colours, at, probes)) yield { x: at - start, y };
    }
  }
}

/** Most of a window is flat, and is passed over here at one comparison a pixel. */
function nextEdge(
  colours: Int32Array,
  start: number,
  end: number,
  { from, to }: Probe,
  other: Probe,
): number {
  let at = start;
  while (
    at <= end &&
    (colours[at + from] === colours[at + to] || colours[at + other.from] === colours[at + other.to])
  )
    at++;
  return at;
}

/** Within one mark, the edges all keep their direction or all turn round. */
function passes(colours: Int32Array, at: number, probes: Probe[]): boolean {
  let mark = -1;
  let isInverted = false;
  for (const probe of probes) {
    const step = brightness(colours[at + probe.to] ?? 0) - brightness(colours[at + probe.from] ?? 0);
    if (abs(step) * 8 < abs(probe.step)) return false;
    const turned = step * probe.step < 0;
    if (probe.mark === mark && turned !== isInverted) return false;
    mark = probe.mark;
    isInverted = turned;
  }
  return true;
}
