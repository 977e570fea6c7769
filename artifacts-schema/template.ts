// Nothing here needs zod, which the console's page and the start of a command do without.

export type Values = Record<string, string>;

/** The parameter behind a name such as `lines.quantity` or `due:dd/MM/yyyy`. */
export const parameterOf = (name: string): string => name.replace(/[.:].*/s, '');

export const anyText = '${*}';
export const anyNumber = '${#}';

const placeholder = /\$\$|\$\{([^{}]+)\}/g;

export const literal = (text: string): string => text.split('$').join('$$');

export const reference = (name: string): string => `\${${name}}`;

type Part = { text: string } | { name: string };

export function partsOf(template: string): Part[] {
  const parts: Part[] = [];
  let done = 0;
  for (const { 0: whole, 1: name, index } of template.matchAll(placeholder)) {
    parts.push({ text: template.slice(done, index) }, name === undefined ? { text: '$' } : { name });
    done = index + whole.length;
  }
  return [...parts, { text: template.slice(done) }];
}

export const parametersIn = (template: string): string[] => namesIn(template).map(parameterOf);

export const namesIn = (template: string): string[] =>
  partsOf(template).flatMap((part) => ('name' in part && !['*', '#'].includes(part.name) ? [part.name] : []));

function valueOf(name: string, values: Values): string {
  const value = Object.hasOwn(values, name) ? values[name] : undefined;
  if (value === undefined) throw new Error(`There is no value for ${reference(name)}.`);
  return value;
}

/** Values are inserted as they are: one that looks like a placeholder stays text. */
export const fill = (template: string, values: Values): string =>
  partsOf(template)
    .map((part) => ('text' in part ? part.text : valueOf(part.name, values)))
    .join('');

const number = /[-+]?\d+(?:[.,:/-]\d+)*/y;

/** Whether the whole of `text` fits. It tracks the offsets that each part can end at, so it never backtracks. */
export function matches(pattern: string, values: Values, text: string): boolean {
  let offsets = [0];
  for (const part of partsOf(pattern)) {
    if (offsets.length === 0) return false;
    offsets = [...new Set(endsOf(part, values, text, offsets))].toSorted((a, b) => a - b);
  }
  return offsets.includes(text.length);
}

function endsOf(part: Part, values: Values, text: string, starts: number[]): number[] {
  if ('name' in part && part.name === '*') {
    const first = starts[0] ?? 0;
    return Array.from({ length: text.length - first + 1 }, (_, length) => first + length);
  }
  if ('name' in part && part.name === '#') {
    return starts.flatMap((start) => {
      number.lastIndex = start;
      const digits = number.exec(text)?.[0] ?? '';
      return Array.from(digits.matchAll(/\d+/g), (group) => start + group.index + group[0].length);
    });
  }
  const wanted = 'text' in part ? part.text : valueOf(part.name, values);
  return starts.filter((start) => text.startsWith(wanted, start)).map((start) => start + wanted.length);
}
