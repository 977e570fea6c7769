import { grow, offsetBy, type Rect } from '../../artifacts-schema/geometry.ts';
import { greyOf, greyOfPicture, stepBetween, unknown, type Grey } from './grey.ts';
import { flagCorner, isCorner } from './corners.ts';
import { findLines, neighbours, nextStep } from './lines.ts';
import { boundsOf, type Pixels } from './pixels.ts';

/** A glyph, a run of glyphs or an icon: the pixels on both sides of its edges, as indexes into the grey. */
export type Mark = { area: Rect; pixels: number[]; contrast: number; isCut: boolean };

/**
 * An area split into marks, which say what a control is, and lines, which hover and focus redraw.
 * `area` is what the grey and the flags cover, and has a rim of unknown pixels.
 */
export type Drawing = Grey & { area: Rect; lines: Uint8Array; marks: Mark[] };

const { abs, min, max } = Math;
const faintestEdge = 20;
const faintestMark = 36;

export function drawingOf(frame: Pixels, area: Rect): Drawing {
  const rimmed = grow(area, 1);
  const grey = greyOf(frame, rimmed);
  const { width, height, levels } = grey;
  levels.fill(unknown, 0, width).fill(unknown, -width);
  for (let y = 1; y < height; y++) levels.fill(unknown, y * width - 1, y * width + 1);
  return split(grey, rimmed);
}

export function drawingOfPicture(picture: Pixels): Drawing {
  const rimmed = grow(boundsOf(picture), 1);
  return split(greyOfPicture(picture, rimmed), rimmed);
}

export const indexIn = ({ area }: Drawing, x: number, y: number): number =>
  (y - area.y) * area.width + x - area.x;

function split(grey: Grey, area: Rect): Drawing {
  const lines = findLines(grey);
  const edges = edgesOf(grey, lines);
  const marks: Mark[] = [];
  for (let at = edges.indexOf(1); at >= 0; at = edges.indexOf(1, at)) {
    const mark = describe(grey, takeConnected(edges, at, grey.width));
    if (mark.contrast < faintestMark || isCorner(mark, lines, grey.width))
      flagCorner(mark, lines, grey.width);
    else marks.push({ ...mark, area: offsetBy(mark.area, area) });
  }
  return { ...grey, area, lines, marks };
}

function edgesOf({ width, levels }: Grey, lines: Uint8Array): Uint8Array {
  const edges = new Uint8Array(levels.length);
  const end = levels.length - width;
  for (const beside of [1, width]) {
    for (let at = width; (at = nextStep(levels, at, end, 1, beside)) < end; at++) {
      if (lines[at] || lines[at + beside] || abs(stepBetween(levels, at, at + beside)) < faintestEdge)
        continue;
      edges[at] = edges[at + beside] = 1;
    }
  }
  return edges;
}

/** Clears, and returns, the set pixels connected to `start`. The rim must be clear. */
export function takeConnected(edges: Uint8Array, start: number, width: number): number[] {
  const steps = neighbours(width);
  const pixels = [start];
  edges[start] = 0;
  for (const pixel of pixels) {
    for (const step of steps) {
      if (!edges[pixel + step]) continue;
      edges[pixel + step] = 0;
      pixels.push(pixel + step);
    }
  }
  return pixels;
}

function describe({ width, height, levels }: Grey, pixels: number[]): Mark {
  let [left, top, right, bottom, darkest, lightest, isCut] = [width, height, 0, 0, 255, 0, false];
  for (const at of pixels) {
    const x = at % width;
    const y = (at - x) / width;
    left = min(left, x);
    right = max(right, x);
    top = min(top, y);
    bottom = max(bottom, y);
    darkest = min(darkest, levels[at] ?? 0);
    lightest = max(lightest, levels[at] ?? 0);
    isCut ||=
      min(levels[at - 1] ?? 0, levels[at + 1] ?? 0, levels[at - width] ?? 0, levels[at + width] ?? 0) ===
      unknown;
  }
  const area = { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
  return { area, pixels, contrast: lightest - darkest, isCut };
}
