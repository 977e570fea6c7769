import { join, resolve } from 'node:path';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { describeEpisodes, resultsFolder } from '../../artifacts-schema/evaluation-text.ts';
import { exitCodes } from '../../artifacts-schema/outcome.ts';
import { mostSandboxes } from '../../artifacts-schema/most-sandboxes.ts';
import type { SuiteOptions, SuiteSummary } from '../../artifacts-schema/suite.ts';
import { newWorkflowId } from '../../artifacts-schema/workflow-id.ts';
import { callStack } from '../../workers/client/session.ts';
import { agentChoiceFrom, type AgentOptions, withAgentOptions } from '../agent-options.ts';
import { assignment } from '../assignments.ts';
import { followEvaluation } from '../evaluation-following.ts';
import { throughRestarts } from '../following.ts';
import { positiveInteger, webAddress } from '../options.ts';
import { progress, type Report, reporting, table } from '../output.ts';
import { scheduled, thisTimeZone } from './schedules.ts';

type Given = AgentOptions &
  Partial<Pick<SuiteOptions, 'target' | 'sandboxes' | 'repetitions' | 'out'>> & {
    pack?: Record<string, string>;
    nightly?: true;
    cron?: string;
    webhook?: string;
  };

const upTo = (most: number) => (text: string) => {
  if (positiveInteger(text) <= most) return Number(text);
  throw new InvalidArgumentError(`It can be ${most} at most.`);
};

export const withPlaceOptions = (command: Command): Command =>
  command
    .option('--target <target>', 'the desktop, in place of what the file says')
    .option('--sandboxes <count>', 'spread the episodes over private desktops', upTo(mostSandboxes))
    .option('--repetitions <count>', 'in place of what the file says', upTo(10_000));

function describe({ cases, counts, regressions }: SuiteSummary, reasons: string[], out: string): string {
  const rows = cases.map(({ case_id, counts: { passed, failed, unverified, infrastructure, notRun } }) =>
    [case_id, passed, failed, unverified, infrastructure, notRun].map(String),
  );
  return [
    table([['CASE', 'PASSED', 'FAILED', 'UNVERIFIED', 'INFRASTRUCTURE', 'NOT RUN'], ...rows]),
    ...reasons,
    ...regressions.map(({ case_id, message }) => `Regression in ${case_id}: ${message}`),
    `${describeEpisodes(counts)}. Results: ${out}`,
  ].join('\n');
}

async function evaluate(suite: string, given: Given): Promise<Report> {
  const { target, sandboxes, repetitions, pack: packs = {}, nightly, cron, webhook } = given;
  if (!nightly && (cron ?? webhook) !== undefined)
    throw new UsageError('--cron and --webhook go with --nightly.');
  const { checkSuiteFile, suiteResults } = await import('../../workers/client/evaluations.ts');
  const [id, file] = [newWorkflowId('eval'), resolve(suite)];
  const name = await checkSuiteFile(file);
  const out = resolve(given.out ?? join(resultsFolder, name, nightly ? '' : id));
  const options = { file, out, target, sandboxes, repetitions, packs, agent: agentChoiceFrom(given) };
  if (nightly)
    return scheduled(
      await callStack('scheduleSuite', {
        options,
        cron: cron ?? '0 2 * * *',
        timeZone: thisTimeZone(),
        webhook,
      }),
    );

  const ended = await followEvaluation(async () => {
    const { episodes, targets } = await throughRestarts(() => callStack('startSuite', { id, options }));
    progress(`Running ${episodes} episodes of ${name} on ${targets.join(', ')} as ${id}.`);
    return id;
  });
  if (ended.note) progress(ended.note);
  const { summary, reasons } = await suiteResults(id);
  const { failed, infrastructure } = summary.counts;
  const paths = { attempts_path: join(out, 'attempts.jsonl'), summary_path: join(out, 'summary.json') };
  return {
    json: { ...summary, run_dir: out, ...paths, junit_path: join(out, 'junit.xml') },
    text: describe(summary, reasons, out),
    exitCode:
      ended.status === 'finished'
        ? Number(failed + infrastructure > 0 || Boolean(ended.note))
        : exitCodes.canceled,
  };
}

export function addEvalCommand(program: Command): void {
  const command = program
    .command('eval <suite>')
    .description('reset, run and verify each case of a suite')
    .option('--out <folder>', `where the results go (default: under ${resultsFolder})`)
    .option(
      '--pack <case=name>',
      'the pack for a case, in place of what the file says (repeatable)',
      assignment,
    )
    .option('--nightly', 'run it every night, and report a case that does worse than before')
    .option('--cron <fields>', 'the times of --nightly (default: "0 2 * * *")')
    .addOption(new Option('--webhook <url>', 'told of a nightly regression').argParser(webAddress));
  withAgentOptions(withPlaceOptions(command)).action(reporting(evaluate));
}
