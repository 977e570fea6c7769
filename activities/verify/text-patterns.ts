import { amountOf, fitsText, withoutTrailingZeros } from '../../artifacts-schema/comparison/values.ts';
import {
  anyNumber,
  anyText,
  literal,
  namesIn,
  partsOf,
  reference,
  type Values,
} from '../../artifacts-schema/template.ts';
import { withheld } from '../../artifacts-schema/watch.ts';
import { type Demonstration, hasNeutralNumber, isSlight } from './likeness.ts';

const month = String.raw`(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*`;
const weekday = String.raw`(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?`;
const clock = String.raw`\d{1,2}:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AP]M)?`;
const date = [
  String.raw`\d{4}([-/.])\d\d\1\d\d`,
  String.raw`\d{1,2}([-/.])\d{1,2}\2(?:\d{4}|\d\d)`,
  String.raw`\d{1,2}[ -]${month}[ -]\d{4}`,
  String.raw`${month} +\d{1,2}(?:,? \d{4})?`,
].join('|');
const time = String.raw`${weekday}(?:${date})(?:[T _]+(?:${clock}|\d\d[-.]\d\d[-.]\d\d))?|${clock}`;
const randomId = String.raw`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}|(?=\d*[a-f])(?=[a-f]*\d)[\da-f]{8,}|(?=[\dA-F]*[A-F])[\dA-F]{16,}`;
const generated = new RegExp(
  String.raw`(?<![\p{L}\d])(?!(?<=\d[.,:/-])\d)(?:(?<time>${time})|${randomId})(?![.,:/-]?\d|\p{Ll})`,
  'gu',
);

/** Whether text is nothing but a date, a time or a random id. */
export const isGenerated = (text: string): boolean =>
  text !== '' && text.replace(/(?<=:[\d.]+)(Z|[-+]\d\d:?\d\d)$/, '').replace(generated, '') === '';

const number = /(?:(?<= )-)?\d+(?:[.,:/-]\d+)*/g;

const timePattern = (text: string) =>
  text
    .replace(/[A-Z][a-z]+,?[ -]*|[AP](?=M$)/g, '\0')
    .replace(number, () => anyNumber)
    .replace(/\0+/g, () => anyText);

/** Whether a demonstrated value covers the stretch, or reaches into it from outside. */
function isTyped(text: string, start: number, end: number, values: Values): boolean {
  return Object.values(values).some((value) => {
    if (isSlight(value) || value === '') return false;
    let at = text.indexOf(value, Math.max(0, start - value.length + 1));
    for (; at >= 0 && at < end; at = text.indexOf(value, at + 1)) {
      if (at < start || at + value.length > end || value.length === end - start) return true;
    }
    return false;
  });
}

/** Binds the values in text, except inside times and random ids, where they can only be chance. */
function bindOutsideGenerated(text: string, { values, bind }: Demonstration): string {
  let [pattern, done] = ['', 0];
  for (const { 0: found, index, groups } of text.matchAll(generated)) {
    if (isTyped(text, index, index + found.length, values)) continue;
    pattern += bind(text.slice(done, index)) + (groups?.time ? timePattern(found) : anyText);
    done = index + found.length;
  }
  return pattern + bind(text.slice(done));
}

const distinctive = (values: Values) =>
  Object.entries(values).filter(([, value]) => value !== '' && !isSlight(value));

/** Text that the application wrote: its numbers may differ next time, and so may a value in another case. */
function loosen(text: string, values: Values, nextValue = ''): string {
  const masked = distinctive(values)
    .flatMap(([, value]) => [value.toUpperCase(), value.toLowerCase()].filter((other) => other !== value))
    .reduce((rest, recased) => rest.replaceAll(recased, withheld), text);
  // Any number would run on into what follows it, if that starts with a digit.
  const runsOn = (rest: string) => /^[.,:/-]?(\d|\uFFFC)/.test(rest + nextValue);
  return masked
    .replace(number, (digits, at: number) =>
      runsOn(masked.slice(at + digits.length, at + digits.length + 2)) ? withheld : '\0',
    )
    .split(/([\0\uFFFC])/)
    .map((piece) => ({ '\0': anyNumber, [withheld]: anyText })[piece.charAt(0)] ?? literal(piece))
    .join('');
}

/** Writes each amount as it was typed, where the application added or dropped zeros. */
const respell = (text: string, values: Values) =>
  text.replace(number, (digits) => {
    const same = distinctive(values).filter(
      ([, value]) => withoutTrailingZeros(value) === withoutTrailingZeros(digits),
    );
    return same.length === 1 ? (same[0]?.[1] ?? digits) : digits;
  });

function generalise(text: string, demonstration: Demonstration): string {
  const { values } = demonstration;
  const bound = bindOutsideGenerated(text, demonstration);
  const names = namesIn(bound);
  const met = new Set<string>();

  function referenceTo(name: string): string {
    const value = values[name];
    if (value === undefined || amountOf(value) === undefined) return reference(name);
    const isRepeated = names.indexOf(name) !== names.lastIndexOf(name);
    const isChance = isSlight(value) ? isRepeated : met.has(name) && hasNeutralNumber(values);
    met.add(name);
    return isChance ? anyNumber : reference(name);
  }

  let [pattern, pending] = ['', ''];
  for (const part of partsOf(bound)) {
    if ('text' in part) pending += part.text;
    else
      [pattern, pending] = [
        pattern + loosen(pending, values, values[part.name]) + referenceTo(part.name),
        '',
      ];
  }
  return pattern + loosen(pending, values);
}

/** A pattern that holds the values where the text does, and leaves open whatever the application made up. */
export function patternOf(text: string, demonstration: Demonstration): string {
  for (const spelling of new Set([respell(text, demonstration.values), text])) {
    const pattern = generalise(spelling, demonstration);
    if (fitsText(pattern, demonstration.values, text)) return pattern;
  }
  return demonstration.bind(text).replaceAll(withheld, () => anyText);
}

/** Keeps the values in a pattern, each with the character on either side of it, and leaves the rest open. */
export function valuesOnly(pattern: string, keep = 1): string {
  const parts = partsOf(pattern);
  const isValue = (at: number) =>
    namesIn(reference((parts[at] as { name?: string } | undefined)?.name ?? '*')).length > 0;
  const pieces = parts.map((part, at) => {
    if ('name' in part) return isValue(at) ? reference(part.name) : anyText;
    const [after, before] = [isValue(at - 1) ? keep : 0, isValue(at + 1) ? keep : 0];
    if (part.text.length <= after + before) return literal(part.text);
    return literal(part.text.slice(0, after)) + anyText + literal(part.text.slice(part.text.length - before));
  });
  return pieces.join('').replace(/(\$\{\*\})+/g, () => anyText);
}
