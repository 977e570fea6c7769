import { chinese } from './chinese/index.ts';
import { locale, preferences } from './preferences.ts';

/** English is its own key, so a phrase with no translation does not compile. */
export type Phrase = keyof typeof chinese;

export function t(phrase: Phrase, values: Record<string, string | number> = {}): string {
  const wording = preferences.language === 'zh' ? chinese[phrase] : phrase;
  return wording.replaceAll(/\{(\w+)\}/g, (_, name: string) => values[name]?.toLocaleString(locale()) ?? '');
}

/** For English that the server sends, such as the heading of a report's table. */
export const known = (words: string): string => (Object.hasOwn(chinese, words) ? t(words as Phrase) : words);

/** For a word of the schema's, such as an outcome. */
export const term = (word: string): string => known(word.replaceAll('_', ' ').replace('notRun', 'not run'));

const clocks = new Map<string, Intl.DateTimeFormat>();

export function moment(iso?: string): string {
  const clock =
    clocks.get(locale()) ??
    new Intl.DateTimeFormat(locale(), { dateStyle: 'medium', timeStyle: 'medium', hour12: false });
  clocks.set(locale(), clock);
  return iso ? clock.format(new Date(iso)) : '';
}

export function span(ms?: number): string {
  if (ms === undefined) return '';
  if (ms < 1000) return `${Math.round(ms)} ms`;
  return ms < 120_000 ? `${(ms / 1000).toFixed(1)} s` : `${Math.round(ms / 60_000)} min`;
}

export const dollars = (usd?: number): string => (usd === undefined ? '' : `$${usd.toFixed(4)}`);

export const percent = (share?: number | null): string =>
  typeof share === 'number' ? `${(100 * share).toFixed(1)}%` : '';

/** A difference between two shares, in percentage points. */
export const points = (change: number): string => `${change > 0 ? '+' : ''}${(100 * change).toFixed(1)}`;
