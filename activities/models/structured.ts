import { z } from 'zod';
import type { JsonSchema } from './provider.ts';

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const mapValues = (record: object, change: (value: unknown, key: string) => unknown) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value, key)]));

/** Zod bounds every integer, which tells a model nothing. */
const isNoise = ([keyword, value]: [string, unknown]) =>
  keyword === '$schema' || keyword === 'default' || Math.abs(Number(value)) === Number.MAX_SAFE_INTEGER;

function strict(node: unknown): JsonSchema {
  const entries = Object.entries(node as JsonSchema).filter((entry) => !isNoise(entry));
  const {
    oneOf,
    anyOf = oneOf,
    const: only,
    items,
    properties,
    required,
    ...rest
  } = Object.fromEntries(entries);
  if (only !== undefined) rest.enum = [only];
  if (Array.isArray(anyOf)) rest.anyOf = anyOf.map(strict);
  if (isRecord(items)) rest.items = strict(items);
  if (!isRecord(properties)) return rest;
  const needed = (key: string) => Array.isArray(required) && required.includes(key);
  return {
    ...rest,
    properties: mapValues(properties, (value, key) =>
      needed(key) ? strict(value) : { anyOf: [strict(value), { type: 'null' }] },
    ),
    required: Object.keys(properties),
    additionalProperties: false,
  };
}

/** The part of JSON Schema that every provider enforces: all fields are required, and an optional one may be null. */
export const jsonSchemaOf = (schema: z.ZodType): JsonSchema =>
  strict(z.toJSONSchema(schema, { io: 'input' }));

function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isRecord(value)) return value;
  return mapValues(
    Object.fromEntries(Object.entries(value).filter(([, item]) => item !== null)),
    withoutNulls,
  );
}

/** Open models wrap their JSON in their reasoning, or in a code fence. Nothing that is missing is guessed. */
function unwrap(text: string): string {
  const answer = text.replace(/^\s*<think>[^]*?<\/think>/, '').trim();
  const pieces = answer.split('```');
  return !answer.startsWith('{') && pieces.length === 3 ? (pieces[1] ?? '').replace(/^json/i, '') : answer;
}

export type Reading<T> = { value: T } | { faults: string[] };

export const faultsIn = ({ issues }: z.ZodError): string[] =>
  issues.map(({ path, message }) => `${path.join('.') || 'the reply'}: ${message}`);

export function readJson<T>(text: string, schema: z.ZodType<T>): Reading<T> {
  let document: unknown;
  try {
    document = withoutNulls(JSON.parse(unwrap(text)));
  } catch {
    return { faults: ['the reply is not one complete JSON object'] };
  }
  const parsed = schema.safeParse(document);
  return parsed.success ? { value: parsed.data } : { faults: faultsIn(parsed.error) };
}
