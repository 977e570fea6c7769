import { closest, distance } from 'fastest-levenshtein';
import { isIsoDate } from '../../artifacts-schema/dates.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { itemField, itemsIn, mostListItems, type Parameter } from '../../artifacts-schema/parameter.ts';
import { truthOf } from '../../artifacts-schema/parameter-text.ts';
import { secretVariable } from '../../artifacts-schema/secrets.ts';
import { namesIn, type Values } from '../../artifacts-schema/template.ts';

const longestValue = 100_000;
const lineBreakOrTab = /[\n\t\u2028\u2029]/;
const untypable = /(?![\n\t])[\p{Cc}\p{Cs}]/u;

/** Whatever is not a secret is given as text. */
export const parametersOfType = (pack: Pack, type: 'text' | 'secret'): string[] =>
  Object.entries(pack.parameters).flatMap(([name, parameter]) =>
    (parameter.type === 'secret') === (type === 'secret') ? [name] : [],
  );

function typeFault(
  name: string,
  { type, fields = [], optionalFields = [], default: fallback }: Parameter,
  value: string,
): string | undefined {
  if (type === 'boolean' && truthOf(value) === undefined)
    return `"${name}" sets a check box. Give true or false.`;
  if (type === 'date' && !isIsoDate(value) && value !== fallback) {
    return `"${name}" is a date, and the order of day and month must be plain. Write it as YYYY-MM-DD.`;
  }
  const fitsFields = (item: object) =>
    [...new Set([...Object.keys(item), ...optionalFields])].toSorted().join() === fields.toSorted().join();
  if (type !== 'list' || itemsIn(value)?.every(fitsFields)) return undefined;
  const shape = JSON.stringify([Object.fromEntries(fields.map((field) => [field, '…']))]);
  return `"${name}" is a list of 1 to ${mostListItems} items. Write it as JSON, like ${shape}.`;
}

/** Makes a test of one value. Its answer never quotes the value, which may be a secret. */
export function valueChecker(pack: Pack): (name: string, value: string) => string | undefined {
  const singleLine = new Set(
    pack.transitions.flatMap(({ action }) =>
      action.kind === 'type' && !action.multiline ? namesIn(action.text) : [],
    ),
  );
  const checkText = (name: string, value: string) => {
    if (value.length > longestValue) {
      return `"${name}" has ${value.length} characters, and a value can have ${longestValue}. Shorten it.`;
    }
    const code = untypable.exec(value)?.[0].charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
    if (code) return `"${name}" holds the control character U+${code}, which cannot be typed. Remove it.`;
    if (singleLine.has(name) && lineBreakOrTab.test(value)) {
      return `"${name}" holds a line break or tab, which would submit the form or leave the field. Remove it.`;
    }
    return undefined;
  };
  return (name, value) => {
    const parameter = pack.parameters[name];
    const texts =
      parameter?.type === 'list'
        ? (itemsIn(value) ?? [])
            .flatMap(Object.entries<string>)
            .map(([field, text]) => [itemField(name, field), text] as const)
        : [[name, value] as const];
    return (
      (parameter && typeFault(name, parameter, value)) ??
      texts.map((text) => checkText(...text)).find(Boolean)
    );
  };
}

/** A field holds one kind of line break, whichever kind the value came with. */
export const withPlainLineBreaks = (value: string): string => value.replaceAll('\r\n', '\n');

function nameFault(pack: Pack, name: string): string | undefined {
  const known = parametersOfType(pack, 'text');
  if (known.includes(name)) return undefined;
  if (Object.hasOwn(pack.parameters, name)) {
    return `"${name}" is a secret, and a command line is not private. Set ${secretVariable(name)} instead.`;
  }
  const unknown = `"${pack.name}" has no parameter "${name}".`;
  if (known.length === 0) return `${unknown} It takes no values, so leave out --set.`;
  const near = closest(name, known);
  const hint = distance(name.toLowerCase(), near.toLowerCase()) <= 2 ? ` Did you mean "${near}"?` : '';
  return `${unknown}${hint} Its parameters are: ${known.join(', ')}.`;
}

export function refuse(faults: (string | undefined)[]): void {
  const found = faults.filter((fault) => fault !== undefined);
  if (found.length > 0) throw new UsageError(found.join('\n'));
}

/** A value for each of the pack's text parameters, from those given and the defaults. */
export function completeValues(pack: Pack, given: Values): Values {
  refuse(Object.keys(given).map((name) => nameFault(pack, name)));
  const check = valueChecker(pack);
  const values: Values = {};
  const faults = parametersOfType(pack, 'text').map((name) => {
    const value = Object.hasOwn(given, name) ? given[name] : pack.parameters[name]?.default;
    if (value === undefined) return `"${name}" has no value. Add --set ${name}=VALUE.`;
    return check(name, (values[name] = withPlainLineBreaks(value)));
  });
  refuse(faults);
  return values;
}

export function checkSecrets(pack: Pack, secrets: Values): void {
  const check = valueChecker(pack);
  refuse(Object.entries(secrets).map(([name, value]) => check(name, value)));
}
