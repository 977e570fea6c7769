import type { Command } from 'commander';
import { stackStatus, type Status, stopStack } from '../../workers/client/lifecycle.ts';
import { callStack } from '../../workers/client/session.ts';
import { type Report, reporting, table } from '../output.ts';

function rowsOf(status: Status): string[][] {
  if (!status.running) return [['Stack', 'down']];
  const { address, namespace, webUrl, pid } = status.temporal;
  return [
    ['Stack', `up, worker ${status.workerPid}`],
    ['Temporal', `${address}, namespace ${namespace}${pid ? `, process ${pid}` : ''}`],
    ...(webUrl ? [['Web UI', webUrl]] : []),
    ['Open workflows', String(status.openWorkflows ?? 'unknown: Temporal does not answer')],
    ['Store', status.store],
    ...status.desktops.map(({ id, target }) => ['Desktop', `${target} (${id})`]),
  ];
}

async function showStatus(): Promise<Report> {
  const status = await stackStatus();
  const sandboxes = status.sandboxes.map((name) => ['Sandbox', name]);
  return { json: status, text: table([...rowsOf(status), ...sandboxes, ['Home', status.home]]) };
}

async function up(): Promise<Report> {
  await callStack('status', {});
  return showStatus();
}

async function down(): Promise<Report> {
  const stopped = await stopStack();
  const text = stopped
    ? 'Stopped. Any unfinished run goes on when the stack is next up.'
    : 'Nothing was running.';
  return { json: { running: false, stopped }, text };
}

export function addStackCommands(program: Command): void {
  program
    .command('up')
    .description('start the stack; other commands do so when they need it')
    .action(reporting(up));
  program.command('status').description('show what is running').action(reporting(showStatus));
  program.command('down').description('stop the stack and its sandboxes').action(reporting(down));
}
