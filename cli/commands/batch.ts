import { type Command, Option } from 'commander';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { mostSandboxes } from '../../artifacts-schema/most-sandboxes.ts';
import type { BatchOptions } from '../../artifacts-schema/operations/batches.ts';
import {
  type BatchChoices,
  batchOptionsOf,
  defaultPauseAfter,
  runBatch,
} from '../../workers/client/running.ts';
import { agentChoiceFrom, type AgentOptions, withAgentOptions } from '../agent-options.ts';
import { collect } from '../assignments.ts';
import { showBatch, showProgress } from '../batch-text.ts';
import { attended } from '../following.ts';
import { positiveInteger, targetOption } from '../options.ts';
import { progress, type Report, reporting } from '../output.ts';
import { askChoice, canAsk } from '../prompts.ts';
import { sharingFrom, type SharingOptions, withSharingOptions } from '../sharing.ts';
import { schedule } from './schedules.ts';

type Given = SharingOptions &
  AgentOptions &
  BatchOptions['reading'] &
  Partial<
    Pick<
      BatchOptions,
      | 'out'
      | 'key'
      | 'groupBy'
      | 'allowEmpty'
      | 'limit'
      | 'again'
      | 'overlap'
      | 'rehearse'
      | 'webhook'
      | 'notify'
    >
  > & {
    target: string;
    targets?: string;
    sandboxes?: number;
    schedule?: string;
    pauseAfter: number;
  };

function targetsOf({ target, targets, sandboxes }: Given): string[] {
  if (sandboxes === undefined) return targets?.split(',').map((each) => each.trim()) ?? [target];
  if (sandboxes > mostSandboxes) throw new UsageError(`--sandboxes can be ${mostSandboxes} at most.`);
  return Array.from({ length: sandboxes }, (_, index) => `sandbox:batch-${index + 1}`);
}

async function choicesFrom(given: Given): Promise<BatchChoices> {
  const { map, sheet, encoding, delimiter, dateFormat, locale, hiddenRows } = given;
  const { key, groupBy, allowEmpty, limit, again, overlap, rehearse, pauseAfter, webhook, notify } = given;
  if (webhook !== undefined && !/^https?:$/.test(URL.parse(webhook)?.protocol ?? '')) {
    throw new UsageError('--webhook is not an address. Give one that starts with https:// or http://.');
  }
  return {
    ...{ out: given.out, key, groupBy, allowEmpty },
    reading: { map, sheet, encoding, delimiter, dateFormat, locale, hiddenRows },
    ...{ limit, again, overlap, rehearse, pauseAfter, webhook, notify },
    agent: given.schedule === undefined ? agentChoiceFrom(given) : undefined,
    targets: targetsOf(given),
    sharing: await sharingFrom(given),
  };
}

function askOverlap(listing: string): Promise<'skip' | 'enter'> {
  progress(listing);
  return askChoice('Skip them, or enter them as new?', ['skip', 'enter']);
}

async function batch(name: string, file: string, given: Given): Promise<Report> {
  const choices = await choicesFrom(given);
  if (given.schedule !== undefined) return schedule(batchOptionsOf(name, file, choices), given.schedule);
  const stopKey = choices.sharing?.stopKey ?? 'F9';
  const report = await attended((attending) =>
    runBatch(name, file, choices, {
      ...attending,
      askOverlap: canAsk() ? askOverlap : undefined,
      onNote: progress,
      onStart: (id, attached) =>
        progress(`${attached ? 'Attached to' : 'Started'} ${id}. ${stopKey} stops it.`),
      onProgress: showProgress(),
    }),
  );
  return showBatch(report);
}

export function addBatchCommands(program: Command): void {
  const command = program
    .command('batch <name> <rows>')
    .description('run a task once for each row of a CSV, TSV, XLSX or JSON Lines file')
    .option('--key <column>', 'the column that identifies a row, in this file and any other')
    .option(
      '--group-by <column>',
      "make one run of the rows that share this cell; each gives the pack's list an item",
    )
    .option('--out <file>', 'the results file (default: beside the rows)')
    .option(
      '--map <parameter=column>',
      'fill a parameter from a column of another name (repeatable)',
      collect,
    )
    .option('--sheet <sheet>', 'which sheet of a workbook')
    .option('--encoding <encoding>', "a text file's encoding, such as windows-1252")
    .option('--delimiter <character>', "what separates a text file's cells")
    .option(
      '--date-format <format>',
      'how to type dates whose format depends on the region, such as dd/mm/yyyy',
    )
    .option(
      '--locale <locale>',
      "the region whose separators a workbook's numbers are shown with, such as de-DE",
    )
    .addOption(
      new Option('--hidden-rows <choice>', 'for rows that are hidden or filtered out').choices([
        'enter',
        'skip',
      ]),
    )
    .option('--allow-empty', 'type nothing for an empty cell, and do not refuse it')
    .option('--limit <count>', 'enter no more rows than this', positiveInteger)
    .option('--rehearse', 'stop each row before its first commit')
    .option('--again', 'enter rows that the ledger has already')
    .addOption(
      new Option('--overlap <choice>', 'for rows that look like ones from another file').choices([
        'skip',
        'enter',
      ]),
    )
    .option(
      '--pause-after <count>',
      'how many failures in a row pause it',
      positiveInteger,
      defaultPauseAfter,
    )
    .addOption(
      new Option(
        '--schedule <cron>',
        'do not start now, but at these local times, such as "0 2 * * 1-5"',
      ).conflicts(['model', 'recoveryModel', 'strongModel']),
    )
    .option('--webhook <url>', 'where to post when it pauses or ends')
    .option('--notify', 'show a notification on this desktop when it pauses or ends')
    .addOption(targetOption())
    .addOption(
      new Option('--targets <targets>', 'spread the rows over these, separated by commas').conflicts(
        'target',
      ),
    )
    .addOption(
      new Option('--sandboxes <count>', 'spread the rows over private desktops')
        .argParser(positiveInteger)
        .conflicts(['target', 'targets']),
    );
  withSharingOptions(withAgentOptions(command)).action(reporting(batch));
}
