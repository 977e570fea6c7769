import { resolve } from 'node:path';
import type { Command } from 'commander';
import { positiveInteger } from '../options.ts';
import { progress, type Report, reporting, table } from '../output.ts';

type Given = Record<'examples' | 'universe' | 'seed' | 'outDir', string> &
  Partial<Record<'search' | 'validation' | 'test', number>>;

async function make(given: Given): Promise<Report> {
  const { makeSplits } = await import('../../workers/client/splits.ts');
  const made = await makeSplits({ ...given, outDir: resolve(given.outDir) });
  const splits = [made.search, made.validation, made.test];
  const domains = new Set(splits.flatMap((split) => Object.keys(split.domains)).toSorted());
  if (made.withoutFile > 0)
    progress(
      `${made.withoutFile} tasks have no file in ${given.examples}, so only their ids say which are variants of another.`,
    );
  const rows = [
    ['DOMAIN', 'SEARCH', 'VALIDATION', 'TEST'],
    ...[...domains].map((domain) => [domain, ...splits.map((split) => String(split.domains[domain] ?? 0))]),
    ['all', ...splits.map(({ count }) => String(count))],
  ];
  return { json: made, text: `${table(rows)}\nWritten to ${made.outDir}. Test is sealed.` };
}

export function addSplitsCommand(program: Command): void {
  program
    .command('splits')
    .description('divide tasks for the harness optimiser')
    .command('make')
    .description('write Search, Validation and a sealed Test, stratified by domain')
    .requiredOption('--examples <folder>', 'holds <domain>/<id>.json')
    .requiredOption('--universe <file>', 'the tasks to divide, as {"domain": ["id"]}')
    .requiredOption('--seed <text>', 'the same seed gives the same splits')
    .requiredOption('--out-dir <folder>', 'where the three files go')
    .option('--search <count>', 'default: 80, or as large a share of fewer than 361 tasks', positiveInteger)
    .option('--validation <count>', 'default: as for --search', positiveInteger)
    .option('--test <count>', 'default: the rest', positiveInteger)
    .action(reporting(make));
}
