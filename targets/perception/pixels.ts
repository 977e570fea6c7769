import sharp from 'sharp';
import {
  intersection,
  offsetBy,
  type Point,
  type Rect,
  relativeTo,
} from '../../artifacts-schema/geometry.ts';

// No picture is worked on twice, so its cache would only hold memory.
sharp.cache(false);

/** Rows of red, green, blue and alpha bytes, with no padding. */
export type Pixels = { width: number; height: number; data: Uint8Array };

export const boundsOf = ({ width, height }: Pixels): Rect => ({ x: 0, y: 0, width, height });

/** Pixels are never changed once they have been handed on, so what is worked out from them lasts as long as they do. */
export function oncePerFrame<T extends object>(work: (pixels: Pixels) => T): (pixels: Pixels) => T {
  const done = new WeakMap<Pixels, T>();
  return (pixels) => {
    const result = done.get(pixels) ?? work(pixels);
    done.set(pixels, result);
    return result;
  };
}

/** Level 1 is several times faster than the default, for files half as large again. */
export const encodePng = oncePerFrame(({ width, height, data }): Promise<Uint8Array> =>
  sharp(data, { raw: { width, height, channels: 4 } })
    .png({ compressionLevel: 1 })
    .toBuffer(),
);

/** For a picture that will be resized, which takes twice as long with an alpha channel. */
export const encodeOpaquePng = ({ width, height, data }: Pixels): Promise<Uint8Array> =>
  sharp(data, { raw: { width, height, channels: 4 } })
    .removeAlpha()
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

export const isBlack = (pixels: Pixels): boolean =>
  pixels.data.subarray(0, 3).every((channel) => channel === 0) && isBlank(pixels);

/** Opaque pixels from a screen's own order of blue, green, red and an unused byte. */
export function fromBlueFirst(source: Uint8Array): Uint8Array {
  const data = new Uint8Array(source);
  const colours = new Uint32Array(data.buffer);
  for (let index = 0; index < colours.length; index++) {
    const colour = colours[index] ?? 0;
    colours[index] = 0xff000000 | ((colour & 0xff) << 16) | (colour & 0xff00) | ((colour >> 16) & 0xff);
  }
  return data;
}

/** What `area` shows of pictures that lie at the given corners, each over those before it. The rest is black. */
export function collage(area: Rect, layers: { pixels: Pixels; at: Point }[]): Pixels {
  const data = new Uint8Array(new Uint32Array(area.width * area.height).fill(0xff000000).buffer);
  for (const { pixels, at } of layers) {
    const part = intersection(offsetBy(boundsOf(pixels), at), area);
    if (!part) continue;
    const [from, to] = [relativeTo(part, at), relativeTo(part, area)];
    for (let row = 0; row < part.height; row++) {
      const start = ((from.y + row) * pixels.width + from.x) * 4;
      data.set(pixels.data.subarray(start, start + part.width * 4), ((to.y + row) * area.width + to.x) * 4);
    }
  }
  return { width: area.width, height: area.height, data };
}
