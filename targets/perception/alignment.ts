import type { Lettering } from './glyphs.ts';

type Alignment = { error: number; spans: number[] };

/** Widths of ink in a typical proportional font, in heights of a capital. */
const typicalWidths: [RegExp, number][] = [
  [/[iljI.,:;'|!]/, 0.22],
  [/[ftr1J()/-]/, 0.45],
  [/[mwMW@%]/, 1.1],
  [/[A-Z+&#=]/, 0.8],
];
const typicalWidth = (character: string) => typicalWidths.find(([kind]) => kind.test(character))?.[1] ?? 0.64;
const largestError = 0.3;
const mostTouching = 4;

/** Whether there is one glyph for each character. Two that touch, and another that is broken, would give the count too. */
export const linesUp = ({ glyphs, tallest }: Lettering, characters: string[]): boolean =>
  glyphs.length === characters.length &&
  glyphs.every(({ area }, index) => area.width <= Math.max(tallest, 8) * widest(characters[index] ?? ''));

const widest = (character: string) =>
  /[MWmw@%&_-]/.test(character) ? 2 : /[\da-z]/.test(character) ? 1.05 : 1.25;

/** Where letters touch: for each character, the index of the glyph that is it alone. Nothing if the widths do not add up. */
export function loneGlyphs(
  { glyphs, tallest }: Lettering,
  characters: string[],
): (number | undefined)[] | undefined {
  let byLength = new Map<number, Alignment>([[0, { error: 0, spans: [] }]]);
  for (const { area } of glyphs) {
    const next = new Map<number, Alignment>();
    for (const [used, before] of byLength) {
      let expected = -0.08;
      characters.slice(used, used + mostTouching).forEach((character, more) => {
        expected += typicalWidth(character) + 0.08;
        const off = area.width / tallest - expected;
        const error = before.error + off ** 2;
        if (Math.abs(off) > largestError || error >= (next.get(used + more + 1)?.error ?? Infinity)) return;
        next.set(used + more + 1, { error, spans: [...before.spans, more + 1] });
      });
    }
    byLength = next;
  }
  return byLength
    .get(characters.length)
    ?.spans.flatMap((span, index) => Array.from({ length: span }, () => (span === 1 ? index : undefined)));
}
