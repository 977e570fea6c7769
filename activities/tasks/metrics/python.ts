import { z } from 'zod';

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Python's `==`, under which True is 1. */
export function equal(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b))
    return a.length === b.length && a.every((item, at) => equal(item, b[at]));
  if (isRecord(a) && isRecord(b)) return Object.keys(a).length === Object.keys(b).length && holdsAll(a, b);
  return (typeof a === 'boolean' ? Number(a) : a) === (typeof b === 'boolean' ? Number(b) : b);
}

export const holdsAll = (record: Record<string, unknown>, wanted: Record<string, unknown>): boolean =>
  Object.entries(wanted).every(([key, value]) => Object.hasOwn(record, key) && equal(record[key], value));

/** Python's `in`. */
export function contains(whole: unknown, part: unknown): boolean {
  if (Array.isArray(whole)) return whole.some((item) => equal(item, part));
  if (typeof part !== 'string') return false;
  return typeof whole === 'string' ? whole.includes(part) : isRecord(whole) && Object.hasOwn(whole, part);
}

/** Each with its line feed, as a file gives them. */
export const linesOf = (text: string): string[] => text.match(/[^\n]*\n|[^\n]+/g) ?? [];

const word = String.raw`\p{L}\p{N}_`;
const boundary = `(?:(?<=[${word}])(?![${word}])|(?<![${word}])(?=[${word}]))`;
const anywhere: Record<string, string> = { '\\d': '\\p{Nd}', '\\D': '\\P{Nd}' };
const insideSet: Record<string, string> = { ...anywhere, '\\w': word };
const outsideSet: Record<string, string> = {
  ...anywhere,
  ...{ '\\w': `[${word}]`, '\\W': `[^${word}]`, '\\b': boundary, '\\A': '^', '\\Z': '$' },
  ...{ $: '(?=\\n?$)', '.': '[^\\n]', '(?P<': '(?<' },
};

/** Python lets any punctuation be escaped, and JavaScript only its own. */
const respelled = (table: Record<string, string>, token: string) =>
  table[token] ?? (/^\\[^\da-z]$/i.test(token) ? `\\u{${token.charCodeAt(1).toString(16)}}` : token);

/** A Python regular expression. Throws for one that has no equal here. */
export function regExpOf(pattern: string, ignoreCase = false): RegExp {
  const source = pattern.replace(/\[(?:\\.|[^\]\\])*\]|\\.|\(\?P<|[$.]/gs, (token) =>
    token.startsWith('[')
      ? token.replace(/\\./gs, (escape) => respelled(insideSet, escape))
      : respelled(outsideSet, token),
  );
  return new RegExp(source, ignoreCase ? 'iu' : 'u');
}

export function isPattern(pattern: unknown): boolean {
  try {
    return typeof pattern === 'string' && Boolean(regExpOf(pattern));
  } catch {
    return false;
  }
}

export const Pattern = z
  .string()
  .refine(isPattern, 'this regular expression has no equal in JavaScript')
  .transform((pattern) => regExpOf(pattern));
