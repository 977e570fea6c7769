import { centreOf, union, type Rect } from '../../artifacts-schema/geometry.ts';
import { boxAround } from './anchors.ts';
import { withoutCaret } from './field-box.ts';
import { identityOf, opinionsOf, skeletonOf, unlikeness, voteOf, type Opinion } from './identity.ts';
import type { Ink } from './ink.ts';
import { repeatOf } from './masked-echo.ts';
import { mayBeCutOff, type Page } from './page.ts';
import { Line } from './lines.ts';
import { indexIn } from './marks.ts';
import { bottomOf, rightOf } from './phrases.ts';
import type { Pixels } from './pixels.ts';
import { bestReading, linesIn } from './read-text.ts';
import { tidy, withoutAccents } from './spelling.ts';

export type Shown = 'yes' | 'no' | 'unsure';

const shortestVisibleEnd = 6;
const isReadable = (text: string) => /^[ -~]*$/.test(withoutAccents(text));

/** Whether `area` shows `text`, or the end of it in a field that is full. `no` is kept for a clear mismatch. */
export async function showsText(frame: Pixels, area: Rect, typed: string): Promise<Shown> {
  const shown = await showsAsDrawn(frame, area, typed);
  const clean = shown === 'unsure' && withoutCaret(frame, area);
  if (!clean) return shown;
  // A caret that touches the text spoils every reading of it, and may have hidden the last glyph.
  for (const text of [typed, typed.slice(0, -1)])
    if ((await showsAsDrawn(clean, area, text)) !== 'no') return shown;
  return 'no';
}

async function showsAsDrawn(frame: Pixels, area: Rect, typed: string): Promise<Shown> {
  const text = tidy(typed);
  const { page, lines } = linesIn(frame, area);
  const inks = lines.flat();
  // A lone stroke or dot cannot be told from a caret or a speck.
  if (inks.length === 0) return text === '' ? 'yes' : /[^\p{P}\p{S}\s1lIij]/u.test(text) ? 'no' : 'unsure';
  // What a blank field shows may be its placeholder.
  if (text === '' || !isReadable(text)) return 'unsure';
  const verdicts: Shown[] = [];
  for (const ink of inks) verdicts.push(await phraseShows(page, ink, text));
  if (inks.length === 1) return verdicts[0] ?? 'unsure';
  return phrasesShow(page, inks, text, verdicts);
}

async function phraseShows(page: Page, ink: Ink, text: string): Promise<Shown> {
  const identity = await identityOf(page, ink, text);
  if (identity === 'same' || identity === 'compatible') return 'yes';
  const opinions: Opinion[] = [];
  const isFull = fillsField(page, ink.area);
  for await (const opinion of opinionsOf(page, ink)) {
    // A misreading is very unlikely to spell just what was typed, so one good reading will do.
    const agrees =
      ['same', 'compatible'].includes(voteOf(opinion, text)) &&
      opinion.spelling?.counted &&
      opinion.confidence >= 70;
    if (agrees || (isFull && showsEnd(opinion.text, text))) return 'yes';
    opinions.push(opinion);
  }
  const isMasked = repeatOf(ink) !== undefined && !opinions.every((opinion) => /^\d+$/.test(opinion.text));
  if (identity === 'unsure' || isMasked) return 'unsure';
  if (isFull && opinions.some((opinion) => isLikePartOf(opinion.text, text))) return 'unsure';
  // Some carets are drawn over the last glyph.
  const differsAtEnd = (opinion: Opinion) => unlikeness(opinion.text.slice(0, -1), text.slice(0, -1)) === 0;
  if (mayBeCutOff(page, ink, 1) && opinions.some(differsAtEnd)) return 'unsure';
  return clearlyDiffers(opinions, text) ? 'no' : 'unsure';
}

/** A field may also hold an arrow or an icon, and a long text wraps or has wide gaps. */
async function phrasesShow(page: Page, inks: Ink[], text: string, verdicts: Shown[]): Promise<Shown> {
  const isIcon = ({ area }: Ink) => area.width <= area.height * 2;
  if (verdicts.some((verdict, i) => verdict === 'yes' && inks.every((ink, j) => i === j || isIcon(ink))))
    return 'yes';
  const read = (await Promise.all(inks.map((ink) => bestReading(page, ink)))).join(' ');
  const isFull = fillsField(page, inks.map((ink) => ink.area).reduce(union));
  if (unlikeness(read, text) === 0 || (isFull && showsEnd(read, text))) return 'yes';
  return verdicts.every((verdict) => verdict === 'no') &&
    !isLikePartOf(read, text) &&
    !isLikePartOf(text, read)
    ? 'no'
    : 'unsure';
}

function fillsField({ drawing }: Page, text: Rect): boolean {
  const box = boxAround(drawing, centreOf(text));
  // A caret can pass for the field's side, so its end is where its lower border stops.
  let end = rightOf(text) - text.height;
  while ((drawing.lines[indexIn(drawing, end, bottomOf(box))] ?? 0) & Line.horizontal) end++;
  const isBordered = end > rightOf(text) - text.height && end < rightOf(drawing.area) - 2;
  return isBordered && text.x - box.x <= 2 * text.height && end - rightOf(text) <= 2 * text.height;
}

/** The first glyph in view may be cut, and read as anything. */
function showsEnd(read: string, text: string): boolean {
  const end = skeletonOf(read).slice(2).join('');
  const whole = skeletonOf(text).join('');
  return end.length >= shortestVisibleEnd && whole.length >= end.length + 3 && whole.endsWith(end);
}

function isLikePartOf(read: string, text: string): boolean {
  const stretches = Array.from({ length: Math.min(text.length, 200) }, (_, back) =>
    text.slice(Math.max(0, text.length - back - read.length), text.length - back),
  );
  return [text.slice(0, read.length), ...stretches].some((stretch) => unlikeness(read, stretch) <= 0.35);
}

/** Doubt between O and 0 lowers the confidence in an identifier, and says nothing against the rest of it. */
function agreeButForLookAlikes(opinions: Opinion[]): boolean {
  const counted = opinions.flatMap(({ spelling, confidence }) =>
    spelling?.counted ? { skeleton: skeletonOf(spelling.read).join(''), confidence } : [],
  );
  return [...Map.groupBy(counted, ({ skeleton }) => skeleton).values()].some(
    (alike) => alike.length >= 3 && alike.some(({ confidence }) => confidence >= 60),
  );
}

/** Fields change case and add separators of their own, which is no mismatch. */
function clearlyDiffers(opinions: Opinion[], text: string): boolean {
  const letters = (from: string) =>
    skeletonOf(from.toUpperCase())
      .join('')
      .replace(/[^\p{L}\p{N}]/gu, '');
  const separators = (from: string) => from.replace(/[\p{L}\p{N} ]/gu, '').length;
  const isExcused = (read: string) => letters(read) === letters(text) && separators(read) >= separators(text);
  if (opinions.some(({ text: read, spelling }) => isExcused(read) || isExcused(spelling?.read ?? read)))
    return false;
  if (agreeButForLookAlikes(opinions)) return true;
  const confident = opinions.filter((opinion) => opinion.confidence >= 80 && opinion.spelling?.counted);
  const isUnanimous =
    confident.length >= 2 &&
    opinions.every((opinion) => opinion.confidence < 60 || opinion.text === confident[0]?.text);
  return (
    isUnanimous || (confident.length > 0 && opinions.every((opinion) => unlikeness(opinion.text, text) > 0.5))
  );
}
