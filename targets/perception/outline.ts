import { grow, type Rect } from '../../artifacts-schema/geometry.ts';
import { paint } from './changes.ts';
import type { Pixels } from './pixels.ts';

const opaqueRed = 0xff0000ff;
const thickness = 2;

function sidesOf({ x, y, width, height }: Rect): Rect[] {
  return [
    { x, y, width, height: thickness },
    { x, y: y + height - thickness, width, height: thickness },
    { x, y, width: thickness, height },
    { x: x + width - thickness, y, width: thickness, height },
  ];
}

/** A copy with a red line around each area. */
export const outlined = (pixels: Pixels, areas: Rect[]): Pixels =>
  paint(
    pixels,
    areas.flatMap((area) => sidesOf(grow(area, thickness))),
    opaqueRed,
  );
