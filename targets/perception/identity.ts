import { letteringsOf, type Lettering } from './glyphs.ts';
import type { Ink } from './ink.ts';
import { familyOf } from './look-alikes.ts';
import type { Page } from './page.ts';
import { looks, readingOf, type Reading } from './readings.ts';
import { charactersOf, spacesOf, spell, tidy, withoutAccents, type Spelling } from './spelling.ts';

/** `compatible` is the text for all that the pixels can say, as with I and l in many fonts. */
export type Identity = 'same' | 'compatible' | 'unsure' | 'different';
export type Opinion = Reading & { spelling: Spelling | undefined };

const sureConfidence = 85;

/** One reading after another, each from a different enlargement, for as long as the caller wants more. */
export async function* opinionsOf(page: Page, ink: Ink): AsyncGenerator<Opinion> {
  let letterings: Lettering[] | undefined;
  for (const look of looks) {
    const reading = await readingOf(ink, look);
    const all = (letterings ??= letteringsOf(ink));
    yield { ...reading, spelling: spell(reading.text, all, () => page.typeface(all[0]?.tallest ?? 0)) };
  }
}

/** Takes two readings that agree, and more if any differ. */
export async function identityOf(page: Page, ink: Ink, wanted: string): Promise<Identity> {
  const text = tidy(wanted);
  const first = await readingOf(ink, looks[0]);
  if (unlikeness(first.text, text) > (first.confidence >= 50 ? 0.4 : 0.6) && text.length > 2)
    return 'different';
  const votes: Identity[] = [];
  const countedVotes: Identity[] = [];
  const count = (identity: Identity) => votes.filter((vote) => vote === identity).length;
  for await (const opinion of opinionsOf(page, ink)) {
    const vote = voteOf(opinion, text);
    votes.push(vote);
    if (opinion.spelling?.counted) countedVotes.push(vote);
    if (
      votes.length === 1 &&
      count('different') === 1 &&
      opinion.spelling?.counted &&
      opinion.confidence >= sureConfidence
    )
      return 'different';
    if (
      countedVotes.length === 2 &&
      votes.length === 2 &&
      votes[0] === votes[1] &&
      votes[0] !== 'unsure' &&
      opinion.confidence >= 60
    )
      return votes[0] ?? 'unsure';
  }
  const [agreeing, dissenting] = [count('same') + count('compatible'), count('different')];
  if (agreeing === 0) return dissenting >= 2 ? 'different' : 'unsure';
  // A reading that accounts for every glyph outweighs any number that do not.
  const isOutweighed = countedVotes.length > 0 && countedVotes.every((vote) => vote === 'different');
  if (isOutweighed || agreeing < 2 + dissenting) return 'unsure';
  return count('same') >= 2 ? 'same' : 'compatible';
}

export function voteOf({ spelling, confidence }: Opinion, text: string): Identity {
  if (!spelling) return 'unsure';
  const characters = charactersOf(text);
  const { choices, read, counted } = spelling;
  if (choices.length !== characters.length)
    return counted || confidence >= sureConfidence ? 'different' : 'unsure';
  if (!characters.every((character, index) => choices[index]?.includes(character))) return 'different';
  if (spacesOf(read).join() !== spacesOf(text).join()) return 'unsure';
  return characters.every((character, index) => choices[index] === character) ? 'same' : 'compatible';
}

/** With look-alikes, case, accents and spaces left out of account. */
export const skeletonOf = (text: string): string[] =>
  charactersOf(withoutAccents(tidy(text))).map((character) => familyOf(character).charAt(0).toLowerCase());

/** The edits between two skeletons, as a share of the longer. */
export function unlikeness(a: string, b: string): number {
  const [from, to] = [skeletonOf(a), skeletonOf(b)];
  let row = [0, ...to.map((_, index) => index + 1)];
  from.forEach((character, i) => {
    const next = [i + 1];
    to.forEach((other, j) =>
      next.push(
        Math.min((row[j] ?? 0) + (character === other ? 0 : 1), (row[j + 1] ?? 0) + 1, (next[j] ?? 0) + 1),
      ),
    );
    row = next;
  });
  return (row.at(-1) ?? 0) / Math.max(1, from.length, to.length);
}
