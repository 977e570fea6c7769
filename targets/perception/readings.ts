import { hash } from 'node:crypto';
import sharp from 'sharp';
import type { Ink } from './ink.ts';
import { recognise } from './ocr-engine.ts';

export type Reading = { text: string; confidence: number };

/** Each look enlarges the text differently, so that their mistakes differ. */
export const looks = [
  { height: 36, stretch: 1, margin: 3 },
  { height: 25, stretch: 1, margin: 4 },
  { height: 44, stretch: 0.88, margin: 6 },
  { height: 30, stretch: 1.12, margin: 2 },
] as const;
export type Look = (typeof looks)[number];

const mostRemembered = 20_000;
const remembered = new Map<string, Promise<Reading>>();

export const digestOf = ({ area, amounts }: Ink): string =>
  `${area.width} ${hash('sha1', amounts, 'base64')}`;

/** Ink that was read before, anywhere in any frame, is not read again. */
export function readingOf(ink: Ink, look: Look): Promise<Reading> {
  const key = `${digestOf(ink)} ${look.height}`;
  const reading = remembered.get(key) ?? enlarged(ink, look).then(recognise);
  remembered.delete(key);
  remembered.set(key, reading);
  reading.catch(() => remembered.delete(key));
  if (remembered.size > mostRemembered) remembered.delete(remembered.keys().next().value ?? key);
  return reading;
}

/** As a portable grey map, which takes no time to encode. */
async function enlarged({ area, amounts }: Ink, look: Look): Promise<Buffer> {
  const [width, height] = [area.width + 8, area.height + 2 * look.margin];
  const page = new Uint8Array(width * height).fill(255);
  amounts.forEach((amount, i) => {
    page[(Math.floor(i / area.width) + look.margin) * width + (i % area.width) + 4] = 255 - amount;
  });
  const scale = look.height / Math.max(area.height, 9);
  // The model was trained on print, and stumbles on the steps of text that was drawn unsmoothed.
  const isJagged = scale >= 1 && amounts.every((amount) => amount === 0 || amount === 255);
  const { data, info } = await sharp(page, { raw: { width, height, channels: 1 } })
    .resize(Math.round(width * scale * look.stretch), Math.round(height * scale), {
      fit: 'fill',
      kernel: 'cubic',
    })
    .blur(isJagged && scale * 0.4)
    .toColourspace('b-w')
    .raw()
    .toBuffer({ resolveWithObject: true });
  return Buffer.concat([Buffer.from(`P5 ${info.width} ${info.height} 255\n`), data]);
}
