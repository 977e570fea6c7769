import { resolve } from 'node:path';
import type { Command } from 'commander';
import type { Rerun } from '../../artifacts-schema/operations/campaigns.ts';
import { exitCodes } from '../../artifacts-schema/outcome.ts';
import { callStack } from '../../workers/client/session.ts';
import { assignment } from '../assignments.ts';
import { ledgerText, listText, statusText } from '../campaign-text.ts';
import { stoppable, throughRestarts } from '../following.ts';
import { positiveInteger } from '../options.ts';
import { progress, type Report, reporting } from '../output.ts';

type Onward = { run: boolean };

const badInput = 2;
const faultsShown = 20;
const client = () => import('../../workers/client/campaigns.ts');

async function status(name: string): Promise<Report> {
  const shown = await (await client()).showCampaign(name);
  return { json: shown, text: statusText(shown) };
}

async function list(): Promise<Report> {
  const campaigns = await (await client()).listCampaigns();
  return { json: { campaigns }, text: listText(campaigns) };
}

async function run(name: string): Promise<Report> {
  async function start(): Promise<string> {
    const { id, url } = await throughRestarts(() => callStack('startCampaign', { name }));
    progress(`Running ${name} as ${url ?? id}. Ctrl+C pauses it.`);
    return id;
  }
  await stoppable(start, () =>
    callStack('followCampaign', { name }, { onEvent: ({ news }) => progress(news) }),
  );
  const shown = await (await client()).showCampaign(name);
  const isAtEnd =
    ['stopped', 'finished'].includes(shown.phase) ||
    shown.brief !== undefined ||
    shown.due.some(({ folder }) => folder);
  return {
    json: shown,
    text: statusText(shown),
    exitCode: shown.trouble ? 1 : isAtEnd ? 0 : exitCodes.canceled,
  };
}

const onward = (name: string, options: Onward) => (options.run ? run(name) : status(name));

function refusal(heading: string, faults: string[], json: object): Report {
  const more =
    faults.length > faultsShown ? [`and ${faults.length - faultsShown} more, which --json lists`] : [];
  return { json, text: [heading, ...faults.slice(0, faultsShown), ...more].join('\n  '), exitCode: badInput };
}

const rerunLines = (rerun: Rerun) =>
  Object.entries(rerun).flatMap(([pass, tasks]) =>
    Object.entries(tasks).map(([task, why]) => `${pass} ${task}: ${why}`),
  );

async function ingest(
  name: string,
  options: Onward & { pass?: Record<string, string>; vouch?: true },
): Promise<Report> {
  const roots = Object.fromEntries(
    Object.entries(options.pass ?? {}).map(([id, root]) => [id, resolve(root)]),
  );
  const { ingested, rerun } = await callStack('ingestRollouts', {
    name,
    roots,
    vouched: options.vouch === true,
  });
  if (ingested.length === 0)
    return refusal('Nothing was ingested. Make these rollouts again:', rerunLines(rerun), { rerun });
  progress(`Ingested ${ingested.join(', ')}.`);
  return onward(name, options);
}

async function submit(name: string, options: Onward): Promise<Report> {
  const { faults } = await callStack('submitWork', { name });
  return faults.length > 0
    ? refusal('It was sent back, which uses no attempt:', faults, { faults })
    : onward(name, options);
}

const abort = (stop: boolean) => async (name: string) => {
  await callStack('abortCampaign', { name, stop });
  return status(name);
};

function addSteps(optimize: Command): void {
  const step = (usage: string, description: string) =>
    optimize
      .command(usage)
      .description(description)
      .option('--no-run', 'do not carry the campaign on afterwards');
  optimize
    .command('init <name>')
    .description('check the settings, and freeze them with the tasks and the harness')
    .option('--config <file>', 'the settings', 'optimize.yaml')
    .option(
      '--allow-unconfined',
      'accept that the Engineer and candidates run unconfined where they cannot be confined',
    )
    .action(
      reporting(
        async (name: string, { config, allowUnconfined }: { config: string; allowUnconfined?: true }) => {
          await callStack('initCampaign', {
            name,
            file: resolve(config),
            acceptsUnconfined: allowUnconfined === true,
          });
          return status(name);
        },
      ),
    );
  optimize
    .command('run <name>')
    .description('carry it on until it stops or needs you')
    .action(reporting(run));
  step('ingest <name>', 'take the rollouts that were made elsewhere')
    .option(
      '--pass <id=folder>',
      "a pass's results, if they are not in its own folder (repeatable)",
      assignment,
    )
    .option('--vouch', "take a tree with no run_manifest.json as made by its pass's harness")
    .action(reporting(ingest));
  step('submit <name>', "take a coding agent's proposal, or after that its edit").action(reporting(submit));
  optimize
    .command('abort <name>')
    .description('give up the open attempt')
    .action(reporting(abort(false)));
  optimize
    .command('stop <name>')
    .description('end the search for good, so that Test can be opened')
    .action(reporting(abort(true)));
  step('test <name>', 'open Test, once, and compare the first and the final harness on it')
    .requiredOption('--reason <text>', 'why it is opened, for the record')
    .action(
      reporting(async (name: string, options: Onward & { reason: string }) => {
        await callStack('openTest', { name, reason: options.reason });
        return onward(name, options);
      }),
    );
}

function addViews(optimize: Command): void {
  optimize
    .command('status [name]')
    .description('show a campaign and its next step, or list them all')
    .action(reporting((name?: string) => (name === undefined ? list() : status(name))));
  optimize
    .command('ledger <name>')
    .description('show every attempt, and why it ended as it did')
    .action(
      reporting(async (name: string) => {
        const { ledger } = await (await client()).showCampaign(name);
        return { json: { ledger }, text: ledgerText(ledger) };
      }),
    );
  optimize
    .command('diff <name>')
    .description('show all that has been promoted')
    .option('--attempt <number>', "show one attempt's edit instead", positiveInteger)
    .action(
      reporting(async (name: string, { attempt }: { attempt?: number }) => {
        const diff = await (await client()).campaignDiff(name, attempt);
        return { json: { diff }, text: diff.trimEnd() || 'Nothing has been promoted.' };
      }),
    );
  optimize
    .command('export <name> <folder>')
    .description("write the current harness's files")
    .action(
      reporting(async (name: string, given: string) => {
        const folder = resolve(given);
        const harness = await (await client()).exportHarness(name, folder);
        return { json: { harness, folder }, text: `The harness ${harness} is in ${folder}.` };
      }),
    );
}

export function addOptimizeCommand(program: Command): void {
  const optimize = program.command('optimize').description("improve an agent's harness by gated edits");
  addSteps(optimize);
  addViews(optimize);
}
