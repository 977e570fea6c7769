import { describeCounts } from '../artifacts-schema/batch-progress.ts';
import type { BatchProgress } from '../artifacts-schema/batch.ts';
import type { BatchReport } from '../artifacts-schema/operations/batches.ts';
import { exitCodes } from '../artifacts-schema/outcome.ts';
import { describeWait } from './following.ts';
import { progress, type Report, table } from './output.ts';

const barWidth = 24;
const listedRows = 20;
const clearLine = '\r\x1b[K';

function describeSpan(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 90_000) return `${Math.ceil(ms / 1000)} s`;
  return minutes < 90 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

function describeProgress({ toEnter, ended, counts, remainingMs }: BatchProgress): string {
  const bar = '#'.repeat(Math.floor((barWidth * ended) / Math.max(toEnter, 1))).padEnd(barWidth, '.');
  const failed = counts.failed_execution + counts.reconciliation_required;
  const estimate = remainingMs ? `, about ${describeSpan(remainingMs)} left` : '';
  return `[${bar}] ${ended}/${toEnter}${failed > 0 ? `, ${failed} set aside` : ''}${estimate}`;
}

/** A terminal gets one line that is redrawn, and anything else a line for each change. */
export function showProgress(): (seen: BatchProgress) => void {
  let told: string[] = [];
  let drawn: string | undefined;
  return (seen) => {
    const waits = seen.waits.map((wait) => describeWait(wait, seen.batchId));
    if (process.stderr.isTTY) process.stderr.write(clearLine);
    for (const wait of waits) if (!told.includes(wait)) progress(wait);
    told = waits;
    const line = describeProgress(seen);
    if (process.stderr.isTTY) process.stderr.write(`${line}\r`);
    else if (line !== drawn) progress(line);
    drawn = line;
  };
}

function exitCodeOf({ status, counts }: BatchReport): number {
  if (counts.reconciliation_required > 0) return exitCodes.reconciliation_required;
  if (status === 'stopped') return exitCodes.canceled;
  return counts.failed_execution > 0 ? exitCodes.failed_execution : 0;
}

export function showBatch(report: BatchReport): Report {
  const { waits: _waits, remainingMs: _remainingMs, ...json } = report;
  const { batchId, name, status, counts, results, warning, rows, modelUse } = report;
  if (process.stderr.isTTY) process.stderr.write(clearLine);
  const setAside = rows.filter(
    ({ outcome }) => outcome === 'failed_execution' || outcome === 'reconciliation_required',
  );
  const lines = [
    `${batchId} has ${status}: ${describeCounts(counts)}.`,
    table(setAside.slice(0, listedRows).map(({ row, outcome, reason }) => [`  Row ${row}`, outcome, reason])),
    setAside.length > listedRows && `  and ${setAside.length - listedRows} more.`,
    modelUse &&
      `Model calls: ${modelUse.calls}${modelUse.spendUsd ? `, for $${modelUse.spendUsd.toFixed(4)}` : ''}.`,
    warning ?? `The results are in ${results}.`,
    counts.reconciliation_required > 0 && `Settle the uncertain rows with: reprise reconcile ${name}`,
  ];
  return { json, text: lines.filter(Boolean).join('\n'), exitCode: exitCodeOf(report) };
}
