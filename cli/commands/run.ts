import type { Command } from 'commander';
import type { Untaught } from '../../artifacts-schema/operations/runs.ts';
import { exitCodes } from '../../artifacts-schema/outcome.ts';
import { runPack } from '../../workers/client/running.ts';
import { callStack } from '../../workers/client/session.ts';
import { agentChoiceFrom, type AgentOptions, withAgentOptions } from '../agent-options.ts';
import { assignment } from '../assignments.ts';
import { attended, describeWait, throughRestarts } from '../following.ts';
import { targetOption } from '../options.ts';
import { progress, type Report, reporting } from '../output.ts';
import { supplying } from '../prompts.ts';
import { sharingFrom, type SharingOptions, withSharingOptions } from '../sharing.ts';
import { showReceipt } from './receipts.ts';

export type RunOptions = SharingOptions &
  AgentOptions & {
    set?: Record<string, string>;
    plan?: true;
    rehearse?: true;
    untaught?: Untaught;
    target: string;
  };

export async function run(name: string, options: RunOptions): Promise<Report> {
  const { set: values = {}, rehearse, target, untaught } = options;
  const sharing = await sharingFrom(options);
  if (options.plan)
    return (await import('../plan.ts')).showPlan(await callStack('planRun', { name, values }));

  const shown = await attended((attending) =>
    runPack(name, values, {
      ...attending,
      ...{ target, sharing, rehearse, untaught, agent: agentChoiceFrom(options) },
      onStart: (runId) => progress(`Running ${name} as ${runId}. ${sharing.stopKey ?? 'F9'} stops it.`),
      onWait: (wait, runId) => progress(describeWait(wait, runId)),
    }),
  );
  return { ...showReceipt(shown), exitCode: exitCodes[shown.receipt.outcome] };
}

async function pause(id: string | undefined): Promise<Report> {
  const { paused } = await callStack('pause', { id });
  return {
    json: { paused },
    text: paused.length > 0 ? `Paused ${paused.join(', ')}.` : 'Nothing is driving a desktop.',
  };
}

async function resume(id: string | undefined, { target }: { target: string }): Promise<Report> {
  const secrets = {};
  const { resumed } = await supplying(secrets, () => callStack('resume', { id, target, secrets }));
  return {
    json: { resumed },
    text: resumed.length > 0 ? `Resumed ${resumed.join(', ')}.` : 'Nothing is paused.',
  };
}

async function approve(runId: string, hash: string): Promise<Report> {
  const { approved } = await callStack('approve', { runId, hash });
  return { json: { approved }, text: `Approved: ${approved}.` };
}

async function stop(id: string | undefined, { target }: { target: string }): Promise<Report> {
  const { stopped } = await throughRestarts(() => callStack('stop', { id, target }));
  return {
    json: { stopped },
    text: stopped.length > 0 ? `Stopped ${stopped.join(', ')}.` : 'Nothing is running.',
  };
}

export function addRunCommands(program: Command): void {
  const command = program
    .command('run <name>')
    .description('do a confirmed task with new values')
    .option('--set <name=value>', "a parameter's value (repeatable)", assignment)
    .option('--plan', 'show what it would do, and touch nothing')
    .option('--rehearse', 'stop before the first step that commits')
    .addOption(targetOption());
  withSharingOptions(withAgentOptions(command)).action(reporting(run));
  program
    .command('approve <run> <hash>')
    .description('let a run send the commit that its model planned')
    .action(reporting(approve));
  program
    .command('pause [run]')
    .description('hold a run or batch until it is resumed; by default, all of them')
    .action(reporting(pause));
  program
    .command('resume [run]')
    .description('let a paused run or batch go on; by default, all of them')
    .addOption(targetOption())
    .action(reporting(resume));
  program
    .command('stop [run]')
    .description('stop a run or batch at once; by default, all of them')
    .addOption(targetOption())
    .action(reporting(stop));
}
