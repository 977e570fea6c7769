import { centreOf, contains, union } from '../../artifacts-schema/geometry.ts';
import { boxAround } from './anchors.ts';
import { findTextOn } from './find-text.ts';
import type { Ink } from './ink.ts';
import type { Page } from './page.ts';
import { gapDown } from './phrases.ts';

/** All the lines of the caption that a phrase is part of: those centred with it in a button that holds no more. */
export function captionOf({ drawing, texts }: Page, ink: Ink): Ink[] {
  const { area } = ink;
  const lines = texts
    .filter((other) => Math.abs(centreOf(other.area).x - centreOf(area).x) <= 3)
    .filter((other) => gapDown(other.area, area) <= area.height * 0.8)
    .toSorted((a, b) => a.area.y - b.area.y);
  if (lines.length === 1) return lines;
  const [box, all] = [boxAround(drawing, centreOf(area)), lines.map((line) => line.area).reduce(union)];
  const inside = texts.filter((other) => contains(box, centreOf(other.area)));
  const isButton = box.height <= all.height + 4 * area.height;
  return isButton && inside.length === lines.length && inside.every((line) => lines.includes(line))
    ? lines
    : [ink];
}

/** The buttons on which `text` has wrapped onto a second line. */
export async function findWrapped(page: Page, text: string): Promise<Ink[][]> {
  const words = text.split(' ');
  const says = async (ink: Ink, part: string[]) =>
    (await findTextOn(page, part.join(' '), [ink])).matches.length > 0;
  const found = [];
  for (const ink of words.length > 1 ? page.texts : []) {
    const [first, second, third] = captionOf(page, ink);
    if (first !== ink || !second || third) continue;
    for (let cut = 1; cut < words.length; cut++)
      if ((await says(first, words.slice(0, cut))) && (await says(second, words.slice(cut))))
        found.push([first, second]);
  }
  return found;
}
