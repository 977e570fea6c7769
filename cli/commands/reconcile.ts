import type { Command } from 'commander';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { LedgerEntry } from '../../artifacts-schema/ledger.ts';
import { callStack } from '../../workers/client/session.ts';
import { collect } from '../assignments.ts';
import { oneLine, output, progress, type Report, reporting } from '../output.ts';
import { askChoice, canAsk } from '../prompts.ts';

type Verdicts = Record<string, 'done' | 'redo'>;

const describe = ({ name, runId, row, values, reason }: LedgerEntry & { name: string }) =>
  [
    `${runId}: ${name}${row ? `, row ${row.number}` : ''}`,
    ...Object.entries(values).map(([parameter, value]) => `  ${parameter} = ${JSON.stringify(value)}`),
    `  ${reason}`,
    `  Pictures and log: reprise receipt ${runId} --out FOLDER`,
  ]
    .map(oneLine)
    .join('\n');

async function reconcile(
  name: string | undefined,
  { done = [], redo = [] }: { done?: string[]; redo?: string[] },
): Promise<Report> {
  const both = done.find((runId) => redo.includes(runId));
  if (both) throw new UsageError(`${both} cannot be both done and to redo. Keep one.`);
  const verdicts: Verdicts = Object.fromEntries([
    ...done.map((runId) => [runId, 'done']),
    ...redo.map((runId) => [runId, 'redo']),
  ]);
  let uncertain = await callStack('reconcile', { name, verdicts });
  const asking = canAsk() && !output.json && Object.keys(verdicts).length === 0;
  for (const entry of asking ? uncertain : []) {
    progress(describe(entry));
    const verdict = await askChoice('Look in the application. Is this done, or to redo?', [
      'later',
      'done',
      'redo',
    ]);
    if (verdict === 'later') continue;
    verdicts[entry.runId] = verdict;
    uncertain = await callStack('reconcile', { name, verdicts: { [entry.runId]: verdict } });
  }
  const settled = Object.entries(verdicts).map(([runId, verdict]) =>
    verdict === 'done' ? `${runId} counts as entered.` : `${runId} counts as not entered.`,
  );
  const sections = [
    ...(settled.length > 0 ? [settled.join('\n')] : []),
    ...uncertain.map(describe),
    uncertain.length > 0
      ? 'Look in the application, then run "reprise reconcile --done RUN" or "--redo RUN".'
      : 'Nothing is uncertain.',
    ...(Object.values(verdicts).includes('redo')
      ? ['Run the task or its batch again to enter what is to redo.']
      : []),
  ];
  return { json: { settled: verdicts, uncertain }, text: sections.join('\n\n') };
}

export function addReconcileCommand(program: Command): void {
  program
    .command('reconcile [name]')
    .description('list the runs that failed after a commit, and say what became of them')
    .option('--done <run>', 'its record is in the application (repeatable)', collect)
    .option('--redo <run>', 'its record is not, so a batch may enter it again (repeatable)', collect)
    .action(reporting(reconcile));
}
