import type { Rect } from '../../artifacts-schema/geometry.ts';
import { Line, neighbours } from './lines.ts';

/** Connected edge pixels, as indexes into rows of `width`. */
type Blob = { area: Rect; pixels: number[]; isCut: boolean };

const largestCorner = 16;
const thickestBorder = 5;

/** A rounded corner, or the short side of a box: a thin stroke from the end of one line to the end of another. */
export function isCorner(blob: Blob, lines: Uint8Array, width: number): boolean {
  const { area, pixels, isCut } = blob;
  if (area.width > largestCorner || pixels.length > (area.width + area.height) * thickestBorder) return false;
  const steps = neighbours(width);
  const ends = pixels.flatMap((pixel) =>
    steps.map((step) => pixel + step).filter((at) => (lines[at] ?? 0) & Line.end),
  );
  if (ends.length === 0) return false;
  const meets = (kind: number) => ends.some((at) => (lines[at] ?? 0) & kind);
  if (area.width <= 5 && area.height <= 5 && meets(Line.dashed)) return true;
  if (area.height <= largestCorner && pixels.length < 60 && meets(Line.horizontal) && meets(Line.vertical))
    return true;
  const joinsTopAndBottom = Math.max(...ends) - Math.min(...ends) >= 14 * width;
  return (isCut || joinsTopAndBottom) && isThinAtMiddle(blob, width);
}

/** The straight part of a box's side is a line like any other. */
export function flagCorner(blob: Blob, lines: Uint8Array, width: number): void {
  const { area, pixels } = blob;
  const isSide = area.height >= largestCorner && area.width <= largestCorner;
  for (const pixel of pixels) {
    const row = Math.floor(pixel / width) - area.y;
    lines[pixel] =
      isSide && row >= area.width && row < area.height - area.width ? Line.vertical : Line.corner;
  }
}

function isThinAtMiddle({ area, pixels }: Blob, width: number): boolean {
  const middle = area.y + area.height / 2;
  const columns = pixels
    .filter((pixel) => Math.abs(pixel / width - middle) <= area.height / 6)
    .map((pixel) => pixel % width);
  return Math.max(...columns) - Math.min(...columns) < thickestBorder;
}
