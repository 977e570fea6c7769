import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'yaml';

/** Writes text as it is, and anything else as JSON or YAML by the file's name. */
export function writeIn(folder: string, name: string, content: unknown): string {
  const path = join(folder, name);
  mkdirSync(dirname(path), { recursive: true });
  const encode = name.endsWith('.json') ? JSON.stringify : stringify;
  writeFileSync(path, typeof content === 'string' ? content : encode(content));
  return path;
}

export const shell = (script: string) => ({ argv: ['sh', '-c', script] });

export const linesOf = (path: string) => readFileSync(path, 'utf8').split('\n').filter(Boolean);

export const attemptsIn = (folder: string) =>
  linesOf(join(folder, 'attempts.jsonl')).map((line) => JSON.parse(line));
