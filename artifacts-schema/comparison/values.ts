import { fill, matches, namesIn, reference, type Values } from '../template.ts';
import type { Field } from '../verifier.ts';
import type { Entry, Row } from '../watch.ts';

/** A run's values, and a way to take its secrets out of text. */
export type Scope = { values: Values; conceal: (text: string) => string };

/** Each spelling of an amount, and what separates its groups of digits. The first that fits decides. */
const spellings: [RegExp, RegExp][] = [
  [/^(\d+\.?\d*|\.\d+)$/, /,/g],
  [/^[1-9]\d{0,2}([,' ]\d{3})+(\.\d+)?$/, /[,' ]/g],
  [/^(\d*|[1-9]\d{0,2}([.' ]\d{3})+),\d+$/, /[.' ]/g],
];

/** The number that typed text stands for, unless it has more digits than a stored number keeps. */
export function amountOf(typed: string): number | undefined {
  const [, sign = '', digits = ''] = /^([-+]?)\p{Sc}? ?(.*?) ?\p{Sc}?$/u.exec(typed) ?? [];
  const groups = spellings.find(([spelling]) => spelling.test(digits))?.[1];
  if (!groups || digits.replace(/\D/g, '').length > 15) return undefined;
  return Number(sign + digits.replace(groups, '').replace(',', '.'));
}

/** Whether a stored cell is what was typed. Text keeps its leading zeros, but 12.5 and 12.50 are one amount. */
export function sameValue(typed: string, cell: string | number): boolean {
  if (typed === String(cell)) return true;
  const amount = amountOf(typed);
  if (amount === undefined || typeof cell === 'number') return amount === cell;
  return /[.,]/.test(typed + cell) && !/^0\d/.test(typed) && amount === amountOf(cell);
}

export const sameInHundredths = (typed: string, cell: string | number): boolean =>
  cell !== '' && Math.abs((amountOf(typed) ?? Number.NaN) * 100 - Number(cell)) < 1e-4;

export const hasWildcards = (pattern: string): boolean => /\$\{[*#]\}/.test(pattern.replaceAll('$$', ''));

export const withoutTrailingZeros = (text: string): string =>
  text.replace(/(?<![\p{L}\d.])\d+\.\d+(?![\p{L}\d]|\.\d)/gu, (amount) => amount.replace(/\.?0+$/, ''));

export const mapValues = (values: Values, change: (value: string) => string): Values =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [name, change(value)]));

/** Like `matches`, but an amount among other text may have more or fewer zeros at the end of its fraction. */
export function fitsText(pattern: string, values: Values, text: string): boolean {
  if (matches(pattern, values, text)) return true;
  const names = namesIn(pattern);
  const hasAmount = names.some((name) => amountOf(values[name] ?? '') !== undefined);
  if (!hasAmount || pattern.trim() === reference(names[0] ?? '')) return false;
  const trimmed = mapValues(values, withoutTrailingZeros);
  return matches(withoutTrailingZeros(pattern), trimmed, withoutTrailingZeros(text));
}

function fitsField({ field, is, hundredths }: Field, values: Values, row: Row): boolean {
  const cells = field === undefined ? Object.values(row) : [row[fill(field, values)] ?? ''];
  return cells.some((cell) => {
    if (hasWildcards(is)) return fitsText(is, values, String(cell));
    if (hundredths) return sameInHundredths(fill(is, values), cell);
    return sameValue(fill(is, values), cell) || fitsText(is, values, String(cell));
  });
}

export const fitsRow = (fields: Field[], values: Values, row: Row): boolean =>
  fields.every((field) => fitsField(field, values, row));

export const fitsEntry = (expected: string | Field[], values: Values, entry: Entry): boolean =>
  typeof expected === 'string'
    ? typeof entry === 'string' && fitsText(expected, values, entry)
    : typeof entry !== 'string' && fitsRow(expected, values, entry);

export const matchesAny = (patterns: string[] | undefined, values: Values, text: string): boolean =>
  patterns?.some((pattern) => matches(pattern, values, text)) ?? false;

const maxQuoted = 160;

/** Secrets go before the text is cut short, so that no part of one is left. */
export function quote(text: string, { conceal }: Scope): string {
  const safe = conceal(text);
  return JSON.stringify(safe.length > maxQuoted ? `${safe.slice(0, maxQuoted)}…` : safe);
}

export const quotePattern = (pattern: string, scope: Scope): string =>
  quote(fill(pattern, { ...scope.values, '*': '…', '#': '#' }), scope);

export const quoteFields = (fields: Field[], scope: Scope): string =>
  fields
    .map(({ field = 'some field', is }) => `${fill(field, scope.values)} ${quotePattern(is, scope)}`)
    .join(', ');

/** Says how a row differs from what was expected of it. */
export const mismatchOf = (fields: Field[], scope: Scope, row: Row): string =>
  fields
    .filter((field) => !fitsField(field, scope.values, row))
    .map(({ field, is }) => {
      if (field === undefined) return `no field is ${quotePattern(is, scope)}`;
      const name = fill(field, scope.values);
      return `${name} is ${quote(String(row[name] ?? ''), scope)} instead of ${quotePattern(is, scope)}`;
    })
    .join(', ');
