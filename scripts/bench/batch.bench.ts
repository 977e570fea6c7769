import { readFileSync } from 'node:fs';
import type { BatchReport } from '../../artifacts-schema/operations/batches.ts';
import type { StackStatus } from '../../artifacts-schema/operations/stack.ts';
import { faultsIn, withEntryBatch } from '../stage/entry-batch.ts';
import { atMost, type Figure, median } from './figure.ts';

const sampleMs = 1000;
const goalMsPerRow = 1200;

const megabytesOf = (pid: number) =>
  Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;

export default (): Promise<Figure[]> =>
  withEntryBatch(async (batch) => {
    const { stage, form, rows, command } = batch;
    const { workerPid } = await stage.json<StackStatus>('status');
    const samples: { ms: number; entered: number; megabytes: number }[] = [];
    const began = performance.now();
    const sample = () =>
      samples.push({
        ms: performance.now() - began,
        entered: form.count(),
        megabytes: megabytesOf(workerPid),
      });
    const sampling = setInterval(sample, sampleMs);
    const { stdout } = await stage.reprise([...command, '--json']).finally(() => clearInterval(sampling));
    const minutes = (performance.now() - began) / 60_000;
    const report = JSON.parse(stdout) as BatchReport;
    const { steps } = await stage.json<{ steps: number }>('receipt', report.rows[0]?.runId ?? '');

    function quarter(name: string, from: number): Figure[] {
      const part = samples.slice(
        Math.floor(samples.length * from),
        Math.floor(samples.length * (from + 0.25)),
      );
      const span = (key: 'ms' | 'entered') => (part.at(-1)?.[key] ?? 0) - (part[0]?.[key] ?? 0);
      return [
        { name: `time per row, ${name} quarter`, value: span('ms') / span('entered'), unit: 'ms' },
        {
          name: `worker memory, ${name} quarter`,
          value: median(part.map(({ megabytes }) => megabytes)),
          unit: 'MB',
        },
      ];
    }
    return [
      atMost(`${rows.length} rows of ${steps} steps`, minutes, (rows.length * goalMsPerRow) / 60_000, 'min'),
      atMost('rows not verified', rows.length - report.counts.verified, 0, 'rows'),
      ...Object.entries(faultsIn(batch)).map(([fault, count]) => atMost(fault, count, 0, 'rows')),
      ...quarter('second', 0.25),
      ...quarter('last', 0.75),
    ];
  });
