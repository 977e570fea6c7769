import { contains, fitWithin, type Point, type Size } from '../../../artifacts-schema/geometry.ts';
import type { Coordinates } from '../../../artifacts-schema/model.ts';

// Within these no provider resizes a picture again, which would change what its coordinates mean.
const longestEdge = 1568;
const mostPixels = 1_150_000;

/** A picture as a model is shown it. */
export type View = {
  image: Uint8Array;
  /** A sentence that tells the model how to give a point. */
  convention: string;
  /** The pixel of the original picture that the model means. Nothing if it is outside: it is never clamped. */
  locate: (point: Point) => Point | undefined;
};

export function shownSize(size: Size): Size {
  const edge = Math.max(size.width, size.height);
  const edgeForArea = Math.floor(edge * Math.sqrt(mostPixels / (size.width * size.height)));
  return fitWithin(size, Math.min(longestEdge, edgeForArea));
}

export async function viewOf(png: Uint8Array, coordinates: Coordinates): Promise<View> {
  const { default: sharp } = await import('sharp');
  const { width, height } = await sharp(png).metadata();
  const shown = shownSize({ width, height });
  const grid = coordinates === 'pixels' ? shown : { width: 1000, height: 1000 };
  const unit = coordinates === 'pixels' ? 'pixels' : 'thousandths';
  const scale = (value: number, from: number, to: number) =>
    Math.min(to - 1, Math.round((value * to) / from));
  return {
    image:
      shown.width === width
        ? png
        : await sharp(png)
            .resize({ ...shown, fit: 'fill', kernel: 'cubic' })
            .png({ compressionLevel: 1 })
            .toBuffer(),
    convention: `Give points in ${unit} of this picture, from its top left corner: x from 0 to ${grid.width - 1}, y from 0 to ${grid.height - 1}.`,
    locate: (point) =>
      contains({ x: 0, y: 0, ...grid }, point)
        ? { x: scale(point.x, grid.width, width), y: scale(point.y, grid.height, height) }
        : undefined,
  };
}
