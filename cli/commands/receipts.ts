import { mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { ShownReceipt } from '../../artifacts-schema/operations/runs.ts';
import { callStack } from '../../workers/client/session.ts';
import { positiveInteger } from '../options.ts';
import { progress, type Report, reporting, table } from '../output.ts';

export function showReceipt({ hash, receipt, url }: ShownReceipt): Report {
  const {
    runId,
    name,
    revision,
    outcome,
    reason,
    rehearsal,
    steps,
    checks,
    modelCalls,
    durationMs,
    outputs,
    agent,
  } = receipt;
  const done = steps.filter(({ status }) => status === 'done').length;
  const facts = [
    ['Run', runId],
    ['Pack', `${name} at ${revision.slice(0, 12)}`],
    ['Took', `${durationMs} ms, with ${modelCalls} model calls`],
    ...(agent?.costUsd ? [['Cost', `$${agent.costUsd.toFixed(4)}`]] : []),
    ...(agent?.learned
      ? [['Learned', `draft ${agent.learned.slice(0, 12)}. Review it with "reprise show ${name}".`]]
      : []),
    ['Receipt', hash],
    ...(url ? [['Web UI', url]] : []),
  ];
  const walked = steps.map(({ step, summary, commits, status }) => [
    `  ${step}`,
    status,
    commits ? 'commit' : '',
    summary,
  ]);
  return {
    json: {
      ...{ runId, name, revision, outcome, reason, rehearsal, steps: done, modelCalls, durationMs, outputs },
      ...{ receipt: hash, url, evidence: steps, checks, agent },
    },
    text: [`${outcome}: ${reason}`, table(walked), table(facts)].filter(Boolean).join('\n\n'),
  };
}

async function listRuns(name: string | undefined, { limit }: { limit: number }): Promise<Report> {
  const runs = await callStack('listRuns', { name, limit });
  const rows = runs.map(({ runId, name, outcome, reason }) => [
    runId,
    name,
    outcome,
    reason.length > 80 ? `${reason.slice(0, 79)}…` : reason,
  ]);
  return {
    json: { runs },
    text: rows.length > 0 ? table([['RUN', 'PACK', 'OUTCOME', 'REASON'], ...rows]) : 'No run yet.',
  };
}

function writeFiles(folder: string, files: { file: string; bytes: Uint8Array }[]): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    for (const { file, bytes } of files) writeFileSync(join(folder, file), bytes, { mode: 0o600 });
  } catch (error) {
    throw new UsageError(
      `The evidence cannot be saved (${messageOf(error)}). Name a folder that you can write to.`,
    );
  }
}

async function saveReport(runId: string, file: string): Promise<void> {
  const html = await (await import('../../workers/client/run-report.ts')).runAsHtml(runId);
  writeFiles(dirname(file), [{ file: basename(file), bytes: Buffer.from(html) }]);
  progress(`Saved ${file}.`);
}

async function readReceipt(runId: string, { out, html }: { out?: string; html?: string }): Promise<Report> {
  const files: { file: string; bytes: Uint8Array }[] = [];
  const request = { runId, evidence: out !== undefined };
  const { json, text } = showReceipt(
    await callStack('readReceipt', request, { onEvent: (file) => files.push(file) }),
  );
  if (html !== undefined) await saveReport(runId, resolve(html));
  if (out === undefined) return { json, text };
  const folder = resolve(out);
  writeFiles(folder, files);
  return {
    json: { ...json, folder, files: files.map(({ file }) => file) },
    text: `${text}\n\nSaved ${files.length} files in ${folder}.`,
  };
}

export function addReceiptCommands(program: Command): void {
  program
    .command('runs [name]')
    .description('list runs, newest first')
    .option('--limit <count>', 'how many', positiveInteger, 20)
    .action(reporting(listRuns));
  program
    .command('receipt <run>')
    .description("show a run's receipt")
    .option('--out <folder>', 'also save its log and pictures there')
    .option('--html <file>', 'also save it as one page, with its pictures and timings')
    .action(reporting(readReceipt));
}
