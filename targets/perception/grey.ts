import type { Rect } from '../../artifacts-schema/geometry.ts';
import { packed, type Pixels } from './pixels.ts';

/** Brightness from 0 to 255, or `unknown`. */
export type Grey = { width: number; height: number; levels: Int16Array };

/** The level of a pixel that is transparent, or beyond the frame. */
export const unknown = -1;

export const brightness = (colour: number): number =>
  ((colour & 255) * 77 + ((colour >> 8) & 255) * 150 + ((colour >> 16) & 255) * 29) >> 8;

/** `area` may reach beyond the pixels. */
export function greyOf(pixels: Pixels, area: Rect): Grey {
  const { width, height } = area;
  const colours = packed(pixels);
  const levels = new Int16Array(width * height).fill(unknown);
  const [left, right] = [Math.max(0, area.x), Math.min(pixels.width, area.x + width)];
  const bottom = Math.min(pixels.height, area.y + height);
  for (let y = Math.max(0, area.y); y < bottom; y++) {
    const [from, to] = [y * pixels.width, (y - area.y) * width - area.x];
    for (let x = left; x < right; x++) levels[to + x] = brightness(colours[from + x] ?? 0);
  }
  return { width, height, levels };
}

/** As `greyOf`, for a picture whose transparent pixels say nothing. A frame's alpha has no meaning. */
export function greyOfPicture(picture: Pixels, area: Rect): Grey {
  const grey = greyOf(picture, area);
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) {
      const alpha = picture.data[(y * picture.width + x) * 4 + 3] ?? 0;
      if (alpha < 128) grey.levels[(y - area.y) * area.width + x - area.x] = unknown;
    }
  }
  return grey;
}

/** The change in brightness from one pixel to another; none if either is unknown. */
export function stepBetween(levels: Int16Array, from: number, to: number): number {
  const a = levels[from] ?? unknown;
  const b = levels[to] ?? unknown;
  return a === unknown || b === unknown ? 0 : b - a;
}
