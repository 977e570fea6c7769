import type { Lettering } from './glyphs.ts';
import { familyOf, possibleCharacters, type Typeface } from './look-alikes.ts';

/**
 * A reading checked against the glyphs: for each character, spaces left out, all that it may be, the likeliest first.
 * It is `counted` if there is one glyph for each.
 */
export type Spelling = { read: string; choices: string[]; counted: boolean };

const accentMarks = ['\u0308', '\u0301', '\u0300', '\u0302', '\u0303', '\u030a', '\u030c'];

/** Nothing, if the glyphs contradict the reading. */
export function spell(
  reading: string,
  letterings: Lettering[],
  typeface: () => Typeface,
): Spelling | undefined {
  const text = tidy(reading);
  for (const version of [text, ...withoutStutters(text)]) {
    const characters = charactersOf(version);
    const lettering = letterings.find((one) => linesUp(one, characters));
    if (!lettering) continue;
    const hasCapitals = /[1-9ABD-HJ-NP-RTYbdfhk]/.test(version);
    const choices = lettering.glyphs.map((glyph, index) => {
      const character = characters[index] ?? '';
      return (
        accented(character, glyph.accents) ??
        possibleCharacters(character, { glyph, index, lettering, hasCapitals, typeface })
      );
    });
    return { choices: narrow(version, choices), read: version, counted: true };
  }
  const characters = charactersOf(text);
  const dotted = characters.filter((character) => /[ij:;=%?!"]|\P{ASCII}/u.test(character)).length;
  const saysMore = ({ glyphs }: Lettering) =>
    glyphs.length > characters.length || glyphs.reduce((sum, glyph) => sum + glyph.accents, 0) > dotted;
  if (letterings.every(saysMore)) return undefined;
  return { choices: narrow(text, characters.map(familyOf)), read: text, counted: false };
}

/** Two glyphs that touch, with another that is broken, would also give the right count. */
const linesUp = ({ glyphs, tallest }: Lettering, characters: string[]) =>
  glyphs.length === characters.length &&
  glyphs.every(
    ({ area }, index) =>
      area.width <= tallest * 1.25 || /[MWmw@%&_-]/.test(characters[index] ?? '') || tallest < 8,
  );

export const tidy = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[–—]/g, '-')
    .replace(/\s+/g, ' ')
    .trim();

export const charactersOf = (text: string): string[] => Array.from(text.replaceAll(' ', ''));

/** The indexes of characters that follow a space. Beside punctuation, OCR cannot tell a space from a bearing. */
export const spacesOf = (text: string): number[] =>
  [...text.matchAll(/(?<=[\p{L}\p{N}]) (?=[\p{L}\p{N}])/gu)].map(
    ({ index }) => charactersOf(text.slice(0, index)).length,
  );

export function textOf({ choices, read }: Spelling): string {
  let index = 0;
  return read.replace(/[^ ]/gu, (character) => choices[index++]?.charAt(0) ?? character);
}

/** Torn between two characters, the model often writes both; and it reads "ü" as "ii". */
function withoutStutters(text: string): string[] {
  const isStutter = (index: number) =>
    text[index] !== text[index + 1] && familyOf(text.charAt(index)) === familyOf(text.charAt(index + 1));
  const characters = text.split('');
  const stutters = characters.map((_, index) => index).filter(isStutter);
  const without = (dropped: number[]) => characters.filter((_, index) => !dropped.includes(index)).join('');
  // With two places to choose from, the count of glyphs could not say which was meant.
  const isOneRun = stutters.every((index, nth) => index === (stutters[0] ?? 0) + nth);
  return [
    ...(stutters.length > 0 && isOneRun ? [without(stutters.slice(0, 1))] : []),
    text.replace('ii', 'ü'),
  ];
}

/** The model knows few accents, and reads most accented letters as plain ones. */
function accented(character: string, accents: number): string | undefined {
  if (character === 'ü' && accents === 0) return 'u';
  if (accents === 0 || !/[a-z]/i.test(character) || (/[ij]/.test(character) && accents === 1))
    return undefined;
  if (accents === 2) return `${character === 'i' ? 'u' : character}\u0308`.normalize();
  if (/[lI]/.test(character)) return 'i';
  const letters = accentMarks
    .map((mark) => (character + mark).normalize())
    .filter((letter) => letter.length === 1);
  return letters.length > 0 ? letters.join('') : undefined;
}

/** In a plain word or number the model's choice stands, unless the shape rules it out. */
function narrow(text: string, choices: string[]): string[] {
  let start = 0;
  return text
    .split(/([^\p{L}\p{N}])/u)
    .map(charactersOf)
    .flatMap((token) => {
      const own = choices.slice(start, (start += token.length));
      const likeliest = own.map((choice, i) =>
        choice.includes(token[i] ?? '') ? (token[i] ?? '') : choice.charAt(0),
      );
      const isPlain =
        /^(\p{Lu}?\p{Ll}+|\p{Lu}+|\d+|[^\p{L}\p{N}])$/u.test(token.join('')) &&
        likeliest.join('') === token.join('');
      return likeliest.map((first, i) => {
        const others = Array.from(own[i] ?? '').filter((other) => other !== first);
        // Where the shape says no more than "not small", the model's choice of case stands too.
        return isPlain
          ? first
          : first + others.filter((other) => other.toLowerCase() !== first.toLowerCase()).join('');
      });
    });
}
