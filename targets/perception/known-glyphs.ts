import { LRUCache } from 'lru-cache';
import type { Glyph } from './glyphs.ts';
import { skeletonOf } from './identity.ts';
import type { Ink } from './ink.ts';
import { digestOf, looks, readingOf } from './readings.ts';

const sureConfidence = 85;
/** One stray glyph is left to OCR, which can look harder. */
const fewestStrays = 2;

/** What each exact shape was read as, and in which phrase first. A shape that was read two ways has no letter. */
const known = new LRUCache<string, { letter?: string; phrase: string; isConfirmed: boolean }>({
  max: 20_000,
});

function shapeOf({ area: { width, height }, accents, at }: Glyph): string {
  const amounts = Buffer.allocUnsafe(width * height);
  for (let i = 0; i < amounts.length; i++) amounts[i] = 255 * at(i % width, Math.floor(i / width));
  return `${width} ${accents} ${amounts.toString('latin1')}`;
}

/** Notes the glyphs of a phrase that has been read, if the reading was sure and has a letter for each. */
export async function learnGlyphs(ink: Ink, glyphs: Glyph[]): Promise<void> {
  const { text, confidence } = await readingOf(ink, looks[0]);
  const [letters, phrase] = [skeletonOf(text), digestOf(ink)];
  if (confidence < sureConfidence || letters.length !== glyphs.length) return;
  for (const [index, shape] of glyphs.map(shapeOf).entries()) {
    const seen = known.get(shape) ?? { letter: letters[index], phrase, isConfirmed: false };
    const letter = seen.letter === letters[index] ? seen.letter : undefined;
    known.set(shape, { ...seen, letter, isConfirmed: seen.isConfirmed || seen.phrase !== phrase });
  }
}

/** A long list is drawn with few shapes, so most of its rows can be passed over unread. This never accepts one. */
export function rulesOut(glyphs: Glyph[], text: string): boolean {
  const spare = skeletonOf(text);
  let strays = 0;
  for (const glyph of glyphs) {
    const { letter, isConfirmed } = known.get(shapeOf(glyph)) ?? {};
    if (letter === undefined || !isConfirmed) continue;
    if (spare.includes(letter)) spare.splice(spare.indexOf(letter), 1);
    else if (++strays === fewestStrays) return true;
  }
  return false;
}
