import sharp from 'sharp';
import { intersection, type Rect } from '../../artifacts-schema/geometry.ts';

/** Rows of red, green, blue and alpha bytes, with no padding. */
export type Pixels = { width: number; height: number; data: Uint8Array };

export const boundsOf = ({ width, height }: Pixels): Rect => ({ x: 0, y: 0, width, height });

/** Level 1 is several times faster than the default, for files half as large again. */
export const encodePng = ({ width, height, data }: Pixels): Promise<Uint8Array> =>
  sharp(data, { raw: { width, height, channels: 4 } })
    .png({ compressionLevel: 1 })
    .toBuffer();

export async function decodePng(png: Uint8Array): Promise<Pixels> {
  const { data, info } = await sharp(png)
    .toColourspace('srgb')
    .ensureAlpha()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

/** `area` must lie within the pixels. */
export function crop(source: Pixels, area: Rect): Pixels {
  const data = new Uint8Array(area.width * area.height * 4);
  for (let row = 0; row < area.height; row++) {
    const start = ((area.y + row) * source.width + area.x) * 4;
    data.set(source.data.subarray(start, start + area.width * 4), row * area.width * 4);
  }
  return { width: area.width, height: area.height, data };
}

/** One number a pixel, so that two pixels are compared at once. It shares their memory where it can. */
export function packed({ data }: Pixels): Int32Array {
  const aligned = data.byteOffset % 4 === 0 ? data : new Uint8Array(data);
  return new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length / 4);
}

/** The part of `area` that lies within the pixels, widened to whole pixels. */
export function clip(pixels: Pixels, area: Rect): Rect | undefined {
  const x = Math.floor(area.x);
  const y = Math.floor(area.y);
  const whole = {
    x,
    y,
    width: Math.ceil(area.x + area.width) - x,
    height: Math.ceil(area.y + area.height) - y,
  };
  return intersection(whole, boundsOf(pixels));
}

/** Whether all of it is one colour. */
export function isBlank(pixels: Pixels): boolean {
  const colours = packed(pixels);
  return colours.every((colour) => colour === colours[0]);
}
