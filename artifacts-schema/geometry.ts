import { z } from 'zod';

/** Positions are physical pixels of the whole desktop, and may be negative, unless a field says otherwise. */
export const Point = z.strictObject({ x: z.number(), y: z.number() });
export type Point = z.infer<typeof Point>;

export const Rect = Point.extend({ width: z.number(), height: z.number() });
export type Rect = z.infer<typeof Rect>;

export const centreOf = ({ x, y, width, height }: Rect): Point => ({
  x: x + Math.floor(width / 2),
  y: y + Math.floor(height / 2),
});

export const contains = (rect: Rect, { x, y }: Point): boolean =>
  x >= rect.x && y >= rect.y && x < rect.x + rect.width && y < rect.y + rect.height;

export const areaOf = (rect: Rect): number => rect.width * rect.height;

export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);

export function intersection(a: Rect, b: Rect): Rect | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function union(a: Rect, b: Rect): Rect {
  const x = Math.min(a.x, b.x);
  const y = Math.min(a.y, b.y);
  return {
    x,
    y,
    width: Math.max(a.x + a.width, b.x + b.width) - x,
    height: Math.max(a.y + a.height, b.y + b.height) - y,
  };
}

export const grow = ({ x, y, width, height }: Rect, margin: number): Rect => ({
  x: x - margin,
  y: y - margin,
  width: width + 2 * margin,
  height: height + 2 * margin,
});

/** Measures a point or rectangle from `origin`. */
export const relativeTo = <T extends Point>(shape: T, origin: Point): T => ({
  ...shape,
  x: shape.x - origin.x,
  y: shape.y - origin.y,
});

/** The inverse of `relativeTo`. */
export const offsetBy = <T extends Point>(shape: T, origin: Point): T => ({
  ...shape,
  x: shape.x + origin.x,
  y: shape.y + origin.y,
});

export type Size = { width: number; height: number };

/** Shrinks, and never enlarges, until neither side is longer than `maxEdge`. */
export function fitWithin({ width, height }: Size, maxEdge: number): Size {
  const ratio = Math.min(1, maxEdge / Math.max(width, height));
  return { width: Math.max(1, Math.round(width * ratio)), height: Math.max(1, Math.round(height * ratio)) };
}

/**
 * Carries a point between two descriptions of one area: a picture and the desktop that it shows, or a monitor's
 * pixels and its input units. A point within `from` lands within `to`; one outside is not clamped.
 */
export const project = ({ x, y }: Point, from: Rect, to: Rect): Point => ({
  x: to.x + Math.floor(((x - from.x) * to.width) / from.width),
  y: to.y + Math.floor(((y - from.y) * to.height) / from.height),
});
