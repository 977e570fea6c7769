import { loadavg } from 'node:os';
import { Client, Connection } from '@temporalio/client';
import type { StackStatus } from '../../artifacts-schema/operations/stack.ts';
import type { Stage } from '../stage/stage.ts';
import { atMost, type Figure, median } from './figure.ts';
import { residentMegabytes, usageOf } from './memory.ts';

const sampleMs = 1000;
const flat = 1.2;
// Temporal warns at these, and ends a workflow at five times as much.
const warning = { events: 10_240, megabytes: 10 };

const sampleOf = (home: string, done: number) => ({
  ...usageOf(home),
  ms: performance.now(),
  done,
  workerMegabytes: residentMegabytes(home, /worker\.mjs/),
  load: loadavg()[0] ?? 0,
});
type Sample = ReturnType<typeof sampleOf>;

/** Of the tenth of the items that begins at the share `from`. */
function tenth(samples: Sample[], count: number, item: string, from: number): Record<string, number> {
  const part = samples.filter(({ done }) => done >= count * from && done < count * (from + 0.1));
  const span = (key: keyof Sample) => (part.at(-1)?.[key] ?? 0) - (part[0]?.[key] ?? 0);
  const typical = (key: keyof Sample) => median(part.map((sample) => sample[key]));
  return {
    [`time per ${item}`]: span('ms') / span('done'),
    [`processor time per ${item}`]: span('cpuMs') / span('done'),
    'worker memory': typical('workerMegabytes'),
    'memory of the stack, agent and command': typical('megabytes'),
    load: typical('load'),
  };
}

/** The first tenth is left out, since caches fill and code is compiled during it. */
function growth(samples: Sample[], count: number, item: string): Figure[] {
  const [early, late] = [tenth(samples, count, item, 0.1), tenth(samples, count, item, 0.9)];
  return Object.entries(early).flatMap(([name, before]) => {
    const after = late[name] ?? Number.NaN;
    const unit = name === 'load' ? '' : name.includes('time') ? 'ms' : 'MB';
    return [
      { name: `${name}, second tenth`, value: before, unit },
      { name: `${name}, last tenth`, value: after, unit },
      ...(unit ? [atMost(`${name}, last against second`, after / before, flat, 'x')] : []),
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

/** What grows while `work` goes through many items. `done` counts those that it has finished. */
export async function growthDuring<T>(
  stage: Stage,
  { item, done }: { item: string; done: () => number },
  work: () => Promise<T>,
): Promise<{ result: T; figures: Figure[] }> {
  const samples: Sample[] = [];
  const sampling = setInterval(() => samples.push(sampleOf(stage.env.REPRISE_HOME ?? '', done())), sampleMs);
  const result = await work().finally(() => clearInterval(sampling));
  const { temporal } = await stage.json<StackStatus>('status');
  return { result, figures: [...growth(samples, done(), item), ...(await histories(temporal.address))] };
}
