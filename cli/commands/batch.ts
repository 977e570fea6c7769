import { resolve } from 'node:path';
import { type Command, Option } from 'commander';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { BatchOptions } from '../../artifacts-schema/operations/batches.ts';
import { newWorkflowId } from '../../artifacts-schema/workflow-id.ts';
import { callStack } from '../../workers/client/session.ts';
import { agentChoiceFrom, type AgentOptions, withAgentOptions } from '../agent-options.ts';
import { collect } from '../assignments.ts';
import { showBatch, showProgress } from '../batch-text.ts';
import { stoppable, throughRestarts } from '../following.ts';
import { positiveInteger, targetOption } from '../options.ts';
import { progress, type Report, reporting } from '../output.ts';
import { askChoice, canAsk, supplying } from '../prompts.ts';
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

const mostSandboxes = 32;
const listedRows = 50;

function targetsOf({ target, targets, sandboxes }: Given): string[] {
  if (sandboxes === undefined) return targets?.split(',').map((each) => each.trim()) ?? [target];
  if (sandboxes > mostSandboxes) throw new UsageError(`--sandboxes can be ${mostSandboxes} at most.`);
  return Array.from({ length: sandboxes }, (_, index) => `sandbox:batch-${index + 1}`);
}

async function optionsFrom(name: string, file: string, given: Given): Promise<BatchOptions> {
  const { map, sheet, encoding, delimiter, dateFormat, locale, hiddenRows } = given;
  const {
    key,
    groupBy,
    allowEmpty = false,
    limit,
    again = false,
    overlap,
    rehearse = false,
    pauseAfter,
    webhook,
    notify,
  } = given;
  if (webhook !== undefined && !/^https?:$/.test(URL.parse(webhook)?.protocol ?? '')) {
    throw new UsageError('--webhook is not an address. Give one that starts with https:// or http://.');
  }
  return {
    ...{ name, file: resolve(file), out: given.out && resolve(given.out), key, groupBy, allowEmpty },
    reading: { map, sheet, encoding, delimiter, dateFormat, locale, hiddenRows },
    ...{ limit, again, overlap, rehearse, pauseAfter, webhook, notify },
    agent: given.schedule === undefined ? agentChoiceFrom(given) : undefined,
    targets: targetsOf(given),
    sharing: await sharingFrom(given),
  };
}

async function askAboutOverlap(ambiguous: string[]): Promise<'skip' | 'enter'> {
  const more = ambiguous.length > listedRows ? [`and ${ambiguous.length - listedRows} more.`] : [];
  const lines = [...ambiguous.slice(0, listedRows), ...more].map((line) => `\n  ${line}`).join('');
  const listing = `These rows look like ones that were entered from another file. That may be an overlap, or a repeat order:${lines}`;
  if (!canAsk()) {
    throw new UsageError(
      `${listing}\nNothing was entered. Add --key COLUMN to tell rows apart, or --overlap skip or --overlap enter.`,
    );
  }
  progress(listing);
  return askChoice('Skip them, or enter them as new?', ['skip', 'enter']);
}

async function batch(name: string, file: string, given: Given): Promise<Report> {
  const options = await optionsFrom(name, file, given);
  if (given.schedule !== undefined) return schedule(options, given.schedule);
  const request = { batchId: newWorkflowId('batch'), options, secrets: {} };
  const onEvent = ({ note }: { note: string }) => progress(note);
  for (;;) {
    const started = await supplying(request.secrets, () =>
      throughRestarts(() => callStack('startBatch', request, { onEvent })),
    );
    if ('ambiguous' in started) {
      options.overlap = await askAboutOverlap(started.ambiguous);
      continue;
    }
    const { batchId } = started;
    progress(
      `${batchId === request.batchId ? 'Started' : 'Attached to'} ${batchId}. ${options.sharing.stopKey ?? 'F9'} stops it.`,
    );
    const follow = () =>
      callStack('followBatch', { batchId, secrets: request.secrets }, { onEvent: showProgress() });
    return showBatch(await stoppable(async () => batchId, follow));
  }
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
    .option('--pause-after <count>', 'how many failures in a row pause it', positiveInteger, 5)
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
