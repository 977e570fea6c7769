import { loadavg } from 'node:os';
import { Client, Connection } from '@temporalio/client';
import type { BatchReport } from '../../artifacts-schema/operations/batches.ts';
import type { StackStatus } from '../../artifacts-schema/operations/stack.ts';
import { type EntryBatch, withEntryBatch } from '../stage/entry-batch.ts';
import { atMost, type Figure, median } from './figure.ts';
import { residentMegabytes, usageOf } from './memory.ts';
import { rowFigures } from './rows.ts';

// A form of one field: what could grow with a batch's length is paid for by the row, and not by the step.

const sampleMs = 1000;
const flat = 1.2;
// Temporal warns at these, and ends a workflow at five times as much.
const warning = { events: 10_240, megabytes: 10 };

const sampleOf = ({ home, form }: EntryBatch) => ({
  ...usageOf(home),
  ms: performance.now(),
  entered: form.count() - 1,
  workerMegabytes: residentMegabytes(home, /worker\.mjs/),
  load: loadavg()[0] ?? 0,
});
type Sample = ReturnType<typeof sampleOf>;

/** Of the tenth of the rows that begins at the share `from`. */
function tenth(samples: Sample[], rows: number, from: number) {
  const part = samples.filter(({ entered }) => entered >= rows * from && entered < rows * (from + 0.1));
  const span = (key: keyof Sample) => (part.at(-1)?.[key] ?? 0) - (part[0]?.[key] ?? 0);
  const typical = (key: keyof Sample) => median(part.map((sample) => sample[key]));
  return {
    'time per row': span('ms') / span('entered'),
    'processor time per row': span('cpuMs') / span('entered'),
    'worker memory': typical('workerMegabytes'),
    'memory of the stack, agent and command': typical('megabytes'),
    load: typical('load'),
  };
}

/** The first tenth is left out, since caches fill and code is compiled during it. */
function growth(samples: Sample[], rows: number): Figure[] {
  const [early, late] = [tenth(samples, rows, 0.1), tenth(samples, rows, 0.9)];
  return (Object.keys(early) as (keyof typeof early)[]).flatMap((name) => {
    const unit = name === 'load' ? '' : name.includes('time') ? 'ms' : 'MB';
    return [
      { name: `${name}, second tenth`, value: early[name], unit },
      { name: `${name}, last tenth`, value: late[name], unit },
      ...(unit ? [atMost(`${name}, last against second`, late[name] / early[name], flat, 'x')] : []),
    ];
  });
}

async function histories(address: string): Promise<Figure[]> {
  const connection = await Connection.connect({ address });
  const executions = await Array.fromAsync(new Client({ connection }).workflow.list()).finally(() =>
    connection.close(),
  );
  const most = (key: 'historyLength' | 'historySize') =>
    executions.reduce((largest, execution) => Math.max(largest, execution[key] ?? Number.NaN), 0);
  return [
    atMost(`longest of ${executions.length} histories`, most('historyLength'), warning.events / 2, 'events'),
    atMost('largest history', most('historySize') / 2 ** 20, warning.megabytes / 2, 'MB'),
  ];
}

async function trial(batch: EntryBatch): Promise<Figure[]> {
  const { stage, form, command } = batch;
  const samples: Sample[] = [];
  const sampling = setInterval(() => samples.push(sampleOf(batch)), sampleMs);
  const { stdout } = await stage.reprise([...command, '--json']).finally(() => clearInterval(sampling));
  const { temporal } = await stage.json<StackStatus>('status');
  const entered = form.count() - 1;
  return [
    { name: 'entered', value: entered, unit: 'rows' },
    ...rowFigures(batch, JSON.parse(stdout) as BatchReport),
    ...growth(samples, entered),
    ...(await histories(temporal.address)),
  ];
}

export default (): Promise<Figure[]> => withEntryBatch(trial, { fieldCount: 1 });
