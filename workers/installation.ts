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

/** Set-up installs a Temporal CLI only when PATH has none that will do, so that one comes first. */
export const pathWithTools = (): string =>
  [join(installation, '.tools/temporal/bin'), process.env.PATH].join(delimiter);
