import { mkdtempSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { RunEntry } from '../../artifacts-schema/run.ts';
import { atMost, type Figure, median } from './figure.ts';

const latencyMs = 300;
const runs = Number(process.env.BENCH_RUNS ?? 10);

type Run = { outcome: string; reason: string; runId: string; modelCalls: number; durationMs: number };
type Answer = (request: unknown) => unknown;
type Desk = {
  server: { always(answer: Answer): void };
  form: { drift(...words: string[]): void };
  reprise: { folder: string; ok(args: string[]): Promise<unknown> };
  run(name: string): Promise<Run>;
  stop(): Promise<unknown>;
};

// The tests' helpers are not typed.
const deskModule = '../../tests/planning/desk.ts';
const { startDesk, clicking } = (await import(deskModule)) as {
  startDesk: () => Promise<Desk>;
  clicking: (control: string, expect: string) => Answer;
};

async function verifiedRuns(desk: Desk): Promise<Run[]> {
  const results: Run[] = [];
  while (results.length < runs) {
    const result = await desk.run('order');
    if (result.outcome !== 'verified') throw new Error(`A run ended as ${result.outcome}: ${result.reason}`);
    results.push(result);
  }
  return results;
}

/** From the failed guard to the stored plan, less the stand-in's latency: the look, the prompt, the SDK and the aiming. */
async function ownTimeMs({ reprise }: Desk, { runId }: Run): Promise<number> {
  const folder = mkdtempSync(join(reprise.folder, 'evidence-'));
  await reprise.ok(['receipt', runId, '--out', folder]);
  const log = JSON.parse(readFileSync(join(folder, 'log.json'), 'utf8')) as RunEntry[];
  const asked = log.findIndex(({ event }) => event.kind === 'consulted');
  return Date.parse(log[asked]?.at ?? '') - Date.parse(log[asked - 1]?.at ?? '') - latencyMs;
}

const figuresOf = (name: string, results: Run[], mostCalls: number): Figure[] => [
  atMost(
    `${name}, most calls in a run`,
    Math.max(...results.map(({ modelCalls }) => modelCalls)),
    mostCalls,
    'calls',
  ),
  { name: `${name}, median run`, value: median(results.map(({ durationMs }) => durationMs)), unit: 'ms' },
];

export default async function measure(): Promise<Figure[]> {
  const desk = await startDesk();
  try {
    desk.server.always((request) => delay(latencyMs, clicking('push button "OK"', 'closes')(request)));
    const healthy = await verifiedRuns(desk);
    desk.form.drift('notice');
    const recovered = await verifiedRuns(desk);
    await desk.reprise.ok(['confirm', 'order']);
    const learned = await verifiedRuns(desk);
    const ownTimes: number[] = [];
    for (const run of recovered) ownTimes.push(await ownTimeMs(desk, run));
    return [
      ...figuresOf('healthy', healthy, 0),
      ...figuresOf('one unexpected dialog', recovered, 1),
      ...figuresOf('the same once confirmed', learned, 0),
      atMost('own time around a call, median', median(ownTimes), 100, 'ms'),
      { name: "own time around a worker's first call", value: ownTimes[0] ?? NaN, unit: 'ms' },
    ];
  } finally {
    await desk.stop();
  }
}
