import { readFile, stat } from 'node:fs/promises';
import type { Command } from 'commander';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { callStack } from '../../workers/client/session.ts';
import { targetOption } from '../options.ts';
import { progress, type Report, reporting, table } from '../output.ts';

type OnTarget = { target: string };

const maxKeyBytes = 2 ** 16;

async function monitors({ target, select }: OnTarget & { select?: string }): Promise<Report> {
  if (select !== undefined) {
    const selected = await callStack('selectMonitor', { target, monitor: select });
    return { json: { selected }, text: `From its next step the run keeps to ${selected.name}.` };
  }
  const found = await callStack('monitors', { target });
  const rows = found.map(({ name, bounds: { x, y, width, height }, scale, primary }, index) => [
    String(index + 1),
    primary ? `${name} (primary)` : name,
    `${width}x${height} at ${x},${y}`,
    `${Math.round(scale * 100)}%`,
  ]);
  return { json: { monitors: found }, text: table([['#', 'NAME', 'PLACE', 'SCALE'], ...rows]) };
}

async function audit(run: string | undefined, { target }: OnTarget): Promise<Report> {
  const report = await callStack('audit', { target, run });
  const { folder, logs, entries, anchored, faults } = report;
  const intact = faults.length === 0;
  const lines = [
    intact ? 'The audit logs are intact.' : 'The audit logs have been changed:',
    ...faults.map(({ log, problem }) => `  ${log}: ${problem}`),
    `Logs: ${logs}, in ${folder}`,
    `Entries that chain: ${entries}. Anchors from run histories that match: ${anchored}.`,
  ];
  return { json: { intact, ...report }, text: lines.join('\n'), exitCode: intact ? 0 : 1 };
}

async function confine(file: string, { target }: OnTarget): Promise<Report> {
  const found = await stat(file).catch(() => undefined);
  if (!found?.isFile() || found.size > maxKeyBytes) {
    throw new UsageError(
      `${file} is not a public key's file. Make one with ssh-keygen, and name its .pub file.`,
    );
  }
  const { line } = await callStack('confine', { target, publicKey: await readFile(file, 'utf8') });
  progress("Put this line in the far user's authorized_keys, in place of any other line for this key.");
  return { json: { line }, text: line };
}

export function addTargetCommands(program: Command): void {
  program
    .command('monitors')
    .description('list the monitors of a desktop')
    .addOption(targetOption())
    .option('--select <monitor>', 'move the run in progress to this monitor')
    .action(reporting(monitors));
  program
    .command('audit [run]')
    .description("check a desktop's log of input and captures against the histories of its runs")
    .addOption(targetOption())
    .action(reporting(audit));
  program
    .command('confine <public-key>')
    .description('print the authorized_keys line with which an SSH key can run only the agent')
    .addOption(targetOption())
    .action(reporting(confine));
}
