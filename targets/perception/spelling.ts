import { linesUp, loneGlyphs } from './alignment.ts';
import type { Lettering } from './glyphs.ts';
import { familyOf, possibleCharacters } from './look-alikes.ts';
import type { Typeface } from './typeface.ts';

/**
 * A reading checked against the glyphs: for each character, spaces left out, all that it may be, the likeliest first.
 * It is `counted` if there is one glyph for each.
 */
export type Spelling = { read: string; choices: string[]; counted: boolean };
type Evidence = { lettering: Lettering; typeface: () => Typeface; isClean: boolean };

const accentMarks = ['\u0308', '\u0301', '\u0300', '\u0302', '\u0303', '\u030a', '\u030c'];

/** Nothing, if the glyphs contradict the reading. */
export function spell(
  reading: string,
  letterings: Lettering[],
  typeface: () => Typeface,
): Spelling | undefined {
  const spelling = align(tidy(reading), letterings, typeface);
  return spelling && (letterings[0]?.dots ?? 0) <= mostDots(textOf(spelling)) ? spelling : undefined;
}

const mostDots = (text: string) =>
  charactersOf(text).reduce(
    (sum, one) => sum + (/[ij:;'`^*%]/.test(one) ? 1 : /["\P{ASCII}]/u.test(one) ? 2 : 0),
    0,
  );

function align(text: string, letterings: Lettering[], typeface: () => Typeface): Spelling | undefined {
  const [first] = letterings;
  if (!first || first.strokes > mostStrokes(text)) return undefined;
  for (const read of [
    text,
    ...withoutStutters(text).filter((shorter) => first.strokes <= mostStrokes(shorter)),
  ]) {
    const lettering = (read === text ? letterings : [first]).find((one) => linesUp(one, charactersOf(read)));
    if (!lettering) continue;
    const choices = choicesFor(read, [...lettering.glyphs.keys()], {
      lettering,
      typeface,
      isClean: lettering === first,
    });
    return { read, choices, counted: true };
  }
  const characters = charactersOf(text);
  if (letterings.every(({ glyphs }) => glyphs.length > characters.length)) return undefined;
  const choices = choicesFor(text, loneGlyphs(first, characters) ?? [], {
    lettering: first,
    typeface,
    isClean: false,
  });
  return { read: text, choices, counted: false };
}

function choicesFor(
  text: string,
  glyphIndexes: (number | undefined)[],
  { lettering, typeface, isClean }: Evidence,
): string[] {
  const choices = charactersOf(text).map((character, position) => {
    const index = glyphIndexes[position] ?? -1;
    const glyph = lettering.glyphs[index];
    if (!glyph) return familyOf(character);
    const shapes = possibleCharacters(character, {
      glyph,
      index,
      lettering,
      hasCapitals: hasCapitals(text),
      typeface,
    });
    // Letters that had to be prised apart are too misshapen to overrule the model.
    const isDoubtful = !isClean && /[a-z]/i.test(character) && !shapes.includes(character);
    return accented(character, glyph.accents) ?? (isDoubtful ? shapes + character : shapes);
  });
  return narrow(text, choices);
}

/** A line drawn low through a text crosses no more strokes than this. More, and the reading has dropped a letter. */
const mostStrokes = (text: string) =>
  charactersOf(text).reduce(
    (sum, one) =>
      sum + (/[iIl1|tfjrTPY7.:-]/.test(one) ? 1 : /[mN]/.test(one) ? 3 : /[MWw@%&#$]/.test(one) ? 4 : 2),
    0,
  );

const hasCapitals = (text: string) => /[1-9ABD-NP-RTYbdfhkl]/.test(text);

export const tidy = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[–—]/g, '-')
    .replace(/\s+/g, ' ')
    .trim();

export const withoutAccents = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '');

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
    index + 1 < text.length &&
    text[index] !== text[index + 1] &&
    familyOf(text.charAt(index)) === familyOf(text.charAt(index + 1));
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
  const mixesDigitsAndLetters = /\d\S*\p{L}|\p{L}\S*\d/u.test(text);
  return text
    .split(/([^\p{L}\p{N}])/u)
    .map(charactersOf)
    .flatMap((token) => {
      const own = choices.slice(start, (start += token.length));
      const likeliest = own.map((choice, i) =>
        choice.includes(token[i] ?? '') ? (token[i] ?? '') : choice.charAt(0),
      );
      const isPlain =
        !(mixesDigitsAndLetters && /\d/.test(token.join(''))) &&
        /^(\p{Lu}?\p{Ll}+|\p{Lu}+|\d+|[^\p{L}\p{N}])$/u.test(token.join('')) &&
        withoutAccents(likeliest.join('')) === withoutAccents(token.join(''));
      return likeliest.map((first, i) => {
        const others = Array.from(own[i] ?? '').filter((other) => other !== first);
        // Where the shape says no more than "not small", the model's choice of case stands too.
        return isPlain && withoutAccents(first) === first
          ? first
          : first + others.filter((other) => other.toLowerCase() !== first.toLowerCase()).join('');
      });
    });
}
