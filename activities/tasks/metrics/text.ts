import Papa from 'papaparse';
import { z } from 'zod';
import { FileText, ignoredOptions, metric, noOptions, Value } from './metric.ts';
import { contains, equal, holdsAll, linesOf, Pattern } from './python.ts';

const expecting = <T extends z.ZodType>(expected: T) => z.object({ expected });
const listOf = <T extends z.ZodType>(item: T) => z.array(item).default([]);
const Texts = listOf(z.string());
const Records = listOf(z.record(z.string(), Value));
const Loosely = z.object({
  ignore_blanks: z.boolean().default(false),
  ignore_case: z.boolean().default(false),
});

function loosened(text: string, { ignore_blanks, ignore_case }: z.infer<typeof Loosely>): string {
  // Unlike JavaScript, Python does not count a byte-order mark as white space.
  const spaced = ignore_blanks
    ? text
        .split(/[^\S\uFEFF]+/)
        .filter(Boolean)
        .join(' ')
    : text;
  return ignore_case ? spaced.toLowerCase() : spaced;
}

function recordsOf(text: string): Record<string, unknown>[] {
  const [header = [], ...rows] = Papa.parse<string[]>(text, {
    delimiter: ',',
    newline: '\n',
    skipEmptyLines: true,
  }).data;
  return rows.map((cells) => Object.fromEntries(header.map((name, at) => [name, cells[at] ?? null])));
}

export const textMetrics = {
  exact_match: metric([Value, expecting(Value), noOptions], (result, { expected }) =>
    equal(result, expected),
  ),
  match_in_list: metric([Value, expecting(Value), noOptions], (result, { expected }) =>
    contains(expected, result),
  ),
  is_in_list: metric([Value, expecting(Value), noOptions], (result, { expected }) =>
    contains(result, expected),
  ),
  literal_match: metric(
    [
      z.string(),
      z.string(),
      z.object({ type: z.literal('str').optional(), ignore_case: z.boolean().optional() }),
    ],
    (result, expected, { ignore_case }) =>
      ignore_case ? result.toLowerCase() === expected.toLowerCase() : result === expected,
  ),
  check_include_exclude: metric(
    [z.string(), z.object({ include: Texts, exclude: Texts }), noOptions],
    (result, { include, exclude }) =>
      include.every((part) => result.includes(part)) && !exclude.some((part) => result.includes(part)),
  ),
  is_extension_installed: metric(
    [
      z.string(),
      z.object({ type: z.enum(['contain', 'not_contain']), expected: z.string() }),
      ignoredOptions,
    ],
    (result, { type, expected }) => result.includes(expected) === (type === 'contain'),
  ),
  compare_text_file: metric(
    [FileText, FileText, Loosely],
    (result, expected, options) => loosened(result, options) === loosened(expected, options),
  ),
  compare_config: metric(
    [FileText, expecting(z.string()), ignoredOptions],
    (text, { expected }) => text === expected,
  ),
  file_contains: metric([FileText, expecting(z.array(z.string())), noOptions], (text, { expected }) =>
    expected.every((part) => text.includes(part)),
  ),
  check_list: metric(
    [FileText, z.object({ expect: listOf(Pattern), unexpect: listOf(Pattern) }), noOptions],
    (text, { expect, unexpect }) => {
      const lines = linesOf(text);
      const occurs = (pattern: RegExp) => lines.some((line) => pattern.test(line));
      return expect.every(occurs) && !unexpect.some(occurs);
    },
  ),
  check_csv: metric(
    [FileText, z.object({ expect: Records, unexpect: Records }), noOptions],
    (text, { expect, unexpect }) => {
      const records = recordsOf(text);
      const occurs = (wanted: Record<string, unknown>) => records.some((record) => holdsAll(record, wanted));
      return expect.every(occurs) && !unexpect.some(occurs);
    },
  ),
  check_moved_jpgs: metric(
    [
      z.object({ children: z.array(z.object({ name: z.string() })) }),
      expecting(z.array(z.string())),
      noOptions,
    ],
    ({ children }, { expected }) => equal(children.map(({ name }) => name).toSorted(), expected.toSorted()),
  ),
};
