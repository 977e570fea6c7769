import sharp from 'sharp';
import type { Point } from '../../../artifacts-schema/geometry.ts';

type Size = { width: number; height: number };
export type Grey = Size & { data: Buffer };

const [whole, nearby, nearbyReduced] = [
  { width: 96, height: 54 },
  { width: 480, height: 320 },
  { width: 96, height: 64 },
];
const leastMove = 24;
const shownWidth = 1280;

export async function greyOf(png: Uint8Array): Promise<Grey> {
  const { data, info } = await sharp(png)
    .removeAlpha()
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  return { data, width: info.width, height: info.height };
}

function around({ x, y }: Point, size: Size) {
  const [width, height] = [Math.min(nearby.width, size.width), Math.min(nearby.height, size.height)];
  const start = (centre: number, length: number, most: number) =>
    Math.round(Math.max(0, Math.min(most - length, centre - length / 2)));
  return { left: start(x, width, size.width), top: start(y, height, size.height), width, height };
}

function reduced({ data, width, height }: Grey, point?: Point): Promise<Buffer> {
  const image = sharp(data, { raw: { width, height, channels: 1 } });
  return (point ? image.extract(around(point, { width, height })) : image)
    .resize({ ...(point ? nearbyReduced : whole), fit: 'fill' })
    .greyscale()
    .raw()
    .toBuffer();
}

/** The share of pixels that moved: of the whole screen, or of the part around a point. */
export async function shareChanged(before: Grey, after: Grey, point?: Point): Promise<number> {
  const [was, is] = await Promise.all([reduced(before, point), reduced(after, point)]);
  return was.filter((level, index) => Math.abs(level - (is[index] ?? 0)) > leastMove).length / was.length;
}

/** The ring marks where the next click went. */
export async function shownFrame(png: Uint8Array, click?: Point): Promise<Buffer> {
  const { data, info } = await sharp(png)
    .resize({ width: shownWidth, withoutEnlargement: true })
    .raw()
    .toBuffer({ resolveWithObject: true });
  const { width, height } = await sharp(png).metadata();
  const rings = (click ? [click] : []).map(({ x, y }) => ({
    input: Buffer.from(
      `<svg width="${info.width}" height="${info.height}" viewBox="0 0 ${width} ${height}"><circle cx="${x}" cy="${y}" r="20" fill="none" stroke="red" stroke-width="5"/></svg>`,
    ),
  }));
  return sharp(data, { raw: info }).composite(rings).png().toBuffer();
}

export async function cropAround(png: Uint8Array, point: Point): Promise<Buffer> {
  return sharp(png)
    .extract(around(point, await sharp(png).metadata()))
    .png()
    .toBuffer();
}
