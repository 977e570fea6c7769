import { z } from 'zod';
import { jsonAsWritten } from './parameter-text.ts';
import { ParameterName } from './template-schemas.ts';

/** Every value is text: `true` or `false`, a date as 2031-12-24, and a list as a JSON array of objects. */
export const Parameter = z.strictObject({
  type: z.enum(['text', 'secret', 'boolean', 'choice', 'date', 'list']),
  description: z.string().optional(),
  /** What the demonstration used. */
  example: z.string().optional(),
  /** Used when a run gives no value. Proposed parameters have one, and that of an optional one is blank. */
  default: z.string().optional(),
  /** What a drop-down offered. They settle a value's case; any other value is still looked for in the list. */
  choices: z.array(z.string()).optional(),
  /** What each item of a list has. */
  fields: z.array(ParameterName).optional(),
  /** Those of them that only a branch uses. An item that leaves one out has it blank. */
  optionalFields: z.array(ParameterName).optional(),
});
export type Parameter = z.infer<typeof Parameter>;

export const mostListItems = 500;

const ListItems = z.array(z.record(ParameterName, z.string())).min(1).max(mostListItems);

/** A list's items, or nothing if the text is not one. */
export const itemsIn = (text: string): Record<string, string>[] | undefined =>
  ListItems.safeParse(jsonAsWritten(text)).data;

/** `lines.2.quantity` is that field of the second item, and `lines.quantity` that of whichever is being entered. */
export const itemField = (list: string, field: string, position?: number): string =>
  position === undefined ? `${list}.${field}` : `${list}.${position}.${field}`;

export const itemValues = (list: string, items: Record<string, string>[]): [name: string, value: string][] =>
  items.flatMap((item, index) =>
    Object.entries(item).map(([field, value]): [string, string] => [
      itemField(list, field, index + 1),
      value,
    ]),
  );
