import type { Command } from 'commander';
import type { Status } from '../../workers/client/lifecycle.ts';
import { callStack } from '../../workers/client/session.ts';
import { type Report, reporting, table } from '../output.ts';

const lifecycle = () => import('../../workers/client/lifecycle.ts');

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
  const status = await (await lifecycle()).stackStatus();
  const sandboxes = status.sandboxes.map((name) => ['Sandbox', name]);
  return { json: status, text: table([...rowsOf(status), ...sandboxes, ['Home', status.home]]) };
}

async function up({ atLogin }: { atLogin?: boolean }): Promise<Report> {
  await callStack('status', {});
  const status = await showStatus();
  if (atLogin === undefined) return status;
  const { setAtLogin } = await import('../../workers/client/at-login.ts');
  const file = await setAtLogin(atLogin);
  const note = atLogin
    ? `Wrote ${file}. At login the stack takes its settings from settings.env in the home, and not from this shell.`
    : 'The stack does not start at login.';
  return { json: { ...status.json, atLogin: atLogin ? file : null }, text: `${status.text}\n\n${note}` };
}

async function doctor({ target }: { target?: string }): Promise<Report> {
  const checks = await (await import('../../workers/client/doctor.ts')).examine(target);
  const ok = checks.every(({ status }) => status !== 'failure');
  const text = table(checks.map(({ status, name, detail }) => [status, name, detail]));
  return { json: { ok, checks }, text, exitCode: ok ? 0 : 1 };
}

async function down(): Promise<Report> {
  const stopped = await (await lifecycle()).stopStack();
  const text = stopped
    ? 'Stopped. Any unfinished run goes on when the stack is next up.'
    : 'Nothing was running.';
  return { json: { running: false, stopped }, text };
}

export function addStackCommands(program: Command): void {
  program
    .command('doctor')
    .description('check this machine')
    .option('--target <target>', 'check this desktop, and fail without it')
    .action(reporting(doctor));
  program
    .command('up')
    .description('start the stack; other commands do so when they need it')
    .option('--at-login', 'start it at every login too')
    .option('--no-at-login', 'no longer do so')
    .action(reporting(up));
  program.command('status').description('show what is running').action(reporting(showStatus));
  program.command('down').description('stop the stack and its sandboxes').action(reporting(down));
}
