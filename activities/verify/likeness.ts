import { amountOf } from '../../artifacts-schema/comparison/values.ts';
import type { Values } from '../../artifacts-schema/template.ts';

/** The demonstration's values, and the compiler's way of turning text that holds them into a template. */
export type Demonstration = {
  values: Values;
  bind: (text: string) => string;
  /** Texts that were typed with a value in them, which is then no chance however short it is. */
  typed: string[];
};

/** So short that an id, a count or a flag could equal it by chance. */
export const isSlight = (value: string): boolean => /^(-?\d{1,2}(\.0+)?|.{1,2})$/u.test(value);

/** With a quantity of 1 or a discount of 0, a total equals the price that it was worked out from. */
export const hasNeutralNumber = (values: Values): boolean =>
  Object.values(values).some((value) => [0, 1].includes(amountOf(value) ?? -1));

const wordsOf = (name: string) =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .split(/[^\p{L}\p{N}]+/u);

const isAbbreviationOf = (short: string, long: string) =>
  short.length >= 3 && new RegExp(`^${Array.from(short).join('.*')}`, 'u').test(long);

/** Whether a column and a parameter, less any date layout, are named alike, as `qty` and `quantity` are. */
export const resembles = (column: string, parameter: string): boolean =>
  wordsOf(parameter.replace(/:.*/s, '')).every((a) =>
    wordsOf(column).some((b) => a === b || isAbbreviationOf(a, b) || isAbbreviationOf(b, a)),
  );

const computed =
  /^((sub)?total|sum|balance|count|version|revision|seq|sequence|position|created|updated|modified|logged)$/;

/** Whether a column is named like something that an application works out for itself. */
export const seemsComputed = (column: string): boolean => wordsOf(column).some((word) => computed.test(word));
