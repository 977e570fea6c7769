import type { Command } from 'commander';
import { taskCommand } from '../../workers/client/setup.ts';
import { output, type Report, reporting } from '../output.ts';
import { exitCodeOf, startProgram } from '../run-program.ts';

async function perform(task: 'setup' | 'demo'): Promise<Report> {
  const child = await startProgram(taskCommand(task), { stdio: ['inherit', output.json ? 2 : 1, 2] });
  const ok = (await exitCodeOf(child)) === 0;
  return { json: { ok }, text: '', exitCode: ok ? 0 : 1 };
}

export function addSetupCommands(program: Command): void {
  program
    .command('setup')
    .description("install what is missing: the Temporal CLI and the sandbox's packages")
    .action(reporting(() => perform('setup')));
  program
    .command('demo')
    .description('set up, teach a task in a text editor, and run it with new values')
    .action(reporting(() => perform('demo')));
}
