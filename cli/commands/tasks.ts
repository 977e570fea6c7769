import type { Command } from 'commander';
import { exitCodes } from '../../artifacts-schema/outcome.ts';
import type { TaskProof } from '../../artifacts-schema/task-family.ts';
import { callStack } from '../../workers/client/session.ts';
import { targetOption } from '../options.ts';
import { progress, type Report, reporting, table } from '../output.ts';

async function check(folder: string): Promise<Report> {
  const json = await (await import('../../workers/client/tasks.ts')).checkTasks(folder);
  const { supported, unsupported, skipped } = json;
  const rows = [
    ...supported.map(({ domain, id }) => ['supported', `${domain}/${id}`, '']),
    ...unsupported.map(({ domain, id, lacks }) => [
      'unsupported',
      `${domain}/${id}`,
      `lacks ${lacks.join('; ')}`,
    ]),
  ];
  const others = skipped.length > 0 ? ` Other JSON files that are not tasks: ${skipped.length}.` : '';
  return {
    json,
    text: `${table(rows)}\n\n${supported.length} supported, ${unsupported.length} unsupported.${others}`,
  };
}

async function setUp(file: string, { target }: { target: string }): Promise<Report> {
  const json = await callStack('setUpTask', { file, target });
  for (const warning of json.reset.warnings) progress(warning);
  return { json, text: `READY ${json.id}: ${json.instruction}` };
}

async function evaluate(file: string, options: { target: string; gaveUp?: boolean }): Promise<Report> {
  const json = await callStack('evaluateTask', {
    file,
    target: options.target,
    gaveUp: options.gaveUp ?? false,
  });
  const checks = table(
    json.checks.map(({ metric, score, found }) => [metric, String(score), `found ${found}`]),
  );
  return {
    json,
    text: `${json.id} scores ${json.score}.\n${checks}`.trimEnd(),
    exitCode: json.score === 1 ? 0 : exitCodes.failed_execution,
  };
}

function describeProof({ id, scores: { untouched, nearMiss, right }, fault }: TaskProof): string {
  return `${id}: ${fault ?? `untouched ${untouched}, near miss ${nearMiss}, right result ${right}`}`;
}

async function prove(file: string, { target }: { target: string }): Promise<Report> {
  const onEvent = (proof: TaskProof) => progress(describeProof(proof));
  const proofs = await callStack('proveTasks', { file, target }, { onEvent });
  const faulty = proofs.filter(({ fault }) => fault !== undefined);
  const proved = proofs.length - faulty.length;
  return {
    json: { proved, tasks: proofs },
    text: [...faulty.map(describeProof), `${proved} of ${proofs.length} proved.`].join('\n'),
    exitCode: faulty.length === 0 ? 0 : exitCodes.failed_execution,
  };
}

export function addTaskCommands(program: Command): void {
  const tasks = program.command('tasks').description('work with OSWorld and Windows Agent Arena task files');
  tasks
    .command('check <folder>')
    .description('say which tasks are supported, and what the others lack')
    .action(reporting(check));
  tasks
    .command('set-up <file>')
    .description("reset a sandbox or VM to a task's start")
    .addOption(targetOption().default('sandbox'))
    .action(reporting(setUp));
  tasks
    .command('evaluate <file>')
    .description('score what was done since the task was set up')
    .option('--gave-up', 'the agent called the task impossible')
    .addOption(targetOption().default('sandbox'))
    .action(reporting(evaluate));
  tasks
    .command('prove <folder>')
    .description('show that evaluators fail an untouched desktop and a near miss, and pass the right result')
    .addOption(targetOption().default('sandbox'))
    .action(reporting(prove));
}
