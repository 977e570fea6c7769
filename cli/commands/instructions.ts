import type { Command } from 'commander';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { shortHash } from '../../artifacts-schema/short-hash.ts';
import { newWorkflowId } from '../../artifacts-schema/workflow-id.ts';
import { callStack } from '../../workers/client/session.ts';
import { agentChoiceFrom, type AgentOptions, withAgentOptions } from '../agent-options.ts';
import { throughRestarts } from '../following.ts';
import { targetOption } from '../options.ts';
import { oneLine, progress, type Report, reporting } from '../output.ts';
import { withSharingOptions } from '../sharing.ts';
import { run, type RunOptions } from './run.ts';

async function carryOut(
  instruction: string,
  options: RunOptions & { pack: boolean; window?: string },
): Promise<Report> {
  if (!options.pack && options.plan)
    throw new UsageError('With --no-pack there is no plan to show. Use --rehearse.');
  if (!options.pack) return run('no-pack', { ...options, untaught: { instruction, window: options.window } });
  if (options.window !== undefined)
    throw new UsageError('A pack knows its windows. Use --window only with --no-pack.');
  const request = { id: newWorkflowId('route'), instruction, model: agentChoiceFrom(options).run };
  const routing = await throughRestarts(() => callStack('route', request));
  const { name, values } = routing;
  progress(oneLine(`That is ${name} with ${JSON.stringify(values)}.`));
  const report = await run(name, { ...options, set: values });
  return { ...report, json: { ...report.json, routing } };
}

async function giveFeedback(
  runId: string,
  text: string,
  options: AgentOptions & { graph?: true },
): Promise<Report> {
  const { graph = false } = options;
  const request = { id: newWorkflowId('feedback'), runId, text, graph, model: agentChoiceFrom(options).run };
  const drafted = await throughRestarts(() => callStack('feedback', request));
  const { name, revision, changes, conflicts } = drafted;
  const next =
    conflicts.length > 0
      ? [...conflicts, `It cannot be confirmed until that is settled with: reprise edit ${name}`]
      : [
          `Review it with "reprise show ${name}", then: reprise confirm ${name} --revision ${shortHash(revision)}`,
        ];
  return {
    json: drafted,
    text: [`Drafted ${name} at ${shortHash(revision)}.`, ...changes, ...next].map(oneLine).join('\n'),
  };
}

export function addInstructionCommands(program: Command): void {
  const command = program
    .command('do <instruction>')
    .description('run the confirmed pack that a sentence means, with the values in it')
    .option('--no-pack', 'let a model work from the screen alone')
    .option('--window <words>', 'with --no-pack, part of the title of the window to work in')
    .option('--plan', 'show what it would do, and touch nothing')
    .option('--rehearse', 'stop before the first step that commits')
    .addOption(targetOption());
  withSharingOptions(withAgentOptions(command)).action(reporting(carryOut));
  program
    .command('feedback <run> <text>')
    .description("draft a revision of a pack's guidance from what you say of a run")
    .option('--graph', 'revise its graph instead')
    .option('--model <provider/name>', 'the model that drafts it')
    .option('--effort <effort>', 'how hard it thinks')
    .action(reporting(giveFeedback));
}
