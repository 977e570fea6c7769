import { areaOf, grow, intersection, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import { changedAreas } from '../perception/changes.ts';
import type { Pixels } from '../perception/pixels.ts';

/** A glow or a focus ring reaches this far beyond its control. */
const glowPixels = 6;

/** Whether more changed around a control than the control lighting up, so that another may have taken its place. */
export function mayHaveMoved(
  element: Element,
  window: WindowInfo,
  before: Pixels | undefined,
  after: Pixels | undefined,
): boolean {
  if (!before || !after || before === after) return false;
  const own = relativeTo(element.bounds, window.bounds);
  const reach = grow(own, glowPixels);
  return changedAreas(before, after).some(
    (area) => intersection(area, own) && areaOf(intersection(area, reach) ?? own) < areaOf(area),
  );
}

export const isSameControl = (a: Element | undefined, b: Element | undefined): boolean =>
  a?.handle === b?.handle && a?.name === b?.name;
