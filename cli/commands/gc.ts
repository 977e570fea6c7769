import { type Command, InvalidArgumentError } from 'commander';
import { callStack } from '../../workers/client/session.ts';
import { type Report, reporting } from '../output.ts';

function days(text: string): number {
  if (/^\d{1,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number of days.');
}

async function gc({ keepDays }: { keepDays?: number }): Promise<Report> {
  const collected = await callStack('collectGarbage', { keepDays });
  const { runs, bytes } = collected;
  const text = `Removed ${runs} runs older than ${collected.keepDays} days, and freed ${(bytes / 2 ** 20).toFixed(1)} MiB.`;
  return { json: collected, text };
}

export function addGcCommand(program: Command): void {
  program
    .command('gc')
    .description('remove the evidence of old runs; packs, recordings and the ledger stay')
    .option('--keep-days <days>', 'keep runs this recent (default: REPRISE_RETENTION_DAYS, or 30)', days)
    .action(reporting(gc));
}
