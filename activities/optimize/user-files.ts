import { realpath } from 'node:fs/promises';
import { isAbsolute, relative, sep } from 'node:path';
import type { z } from 'zod';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { parseJsonAt, readPlainText } from '../result-trees/plain-files.ts';
import { faultsOf } from '../tasks/faults.ts';

export const realOrSame = (path: string): Promise<string> => realpath(path).catch(() => path);

export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return !isAbsolute(way) && way.split(sep)[0] !== '..';
}

/** A file that a person named, who may well have named a link. */
export async function readNamedText(path: string): Promise<string> {
  const text = await readPlainText(await realOrSame(path));
  if (text === undefined) throw new UsageError(`There is no file ${path}.`);
  return text;
}

export const readNamedJson = async (path: string): Promise<unknown> =>
  parseJsonAt(path, await readNamedText(path));

export function parsedAs<T>(schema: z.ZodType<T>, document: unknown, path: string, what: string): T {
  const parsed = schema.safeParse(document);
  if (parsed.success) return parsed.data;
  throw new UsageError(`${path} is not ${what}: ${faultsOf(parsed.error).slice(0, 10).join('; ')}.`);
}

export const asJson = (document: unknown): string => `${JSON.stringify(document, null, 2)}\n`;
