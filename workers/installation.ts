import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';

/** This file is one folder deep, and so is every bundle that holds it. */
export const installation = join(import.meta.dirname, '..');

export const builtFile = (name: string): string => join(installation, 'dist', name);

export const builtAt = (): number =>
  (JSON.parse(readFileSync(builtFile('build.json'), 'utf8')) as { builtAt: number }).builtAt;

/** Node 22 calls its SQLite module experimental. */
export const nodeArguments = (program: string): string[] => [
  '--disable-warning=ExperimentalWarning',
  builtFile(program),
];

/** The caller's PATH, and then the tools that set-up installed. */
export const pathWithTools = (): string =>
  [process.env.PATH, join(installation, '.tools/temporal/bin')].join(delimiter);
