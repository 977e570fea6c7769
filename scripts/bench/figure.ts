/** One measurement. `met` says whether it reached `goal`, where there is one. */
export type Figure = { name: string; value: number; unit: string; goal?: string; met?: boolean };

export function percentile(samples: number[], fraction: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))] ?? Number.NaN;
}

export const median = (samples: number[]): number => percentile(samples, 0.5);

export const atMost = (name: string, value: number, limit: number, unit: string): Figure => ({
  name,
  value,
  unit,
  goal: `at most ${limit}`,
  met: value <= limit,
});

/** The 95% Wilson interval of a share, in per cent. */
export function wilson(count: number, total: number): [number, number] {
  const z = 1.96;
  const spread = z * Math.sqrt((count * (total - count)) / total + z ** 2 / 4);
  const end = (side: number) => (100 * (count + z ** 2 / 2 + side * spread)) / (total + z ** 2);
  return [Math.max(0, end(-1)), Math.min(100, end(1))];
}

export function rate(name: string, count: number, total: number, least?: number): Figure {
  const value = (100 * count) / total;
  const interval = wilson(count, total).map((end) => end.toFixed(1));
  const goal = least === undefined ? {} : { goal: `at least ${least}`, met: value >= least };
  return { name, value, unit: `% (${count} of ${total}; ${interval.join(' to ')})`, ...goal };
}

/** The names that an environment variable lists, or else all. */
export function chosenBy<Name extends string>(variable: string, known: readonly Name[]): Name[] {
  const given = process.env[variable]?.split(',') ?? known;
  const unknown = given.find((name) => !known.some((other) => other === name));
  if (unknown !== undefined)
    throw new Error(`${variable} has "${unknown}". Choose from: ${known.join(', ')}.`);
  return known.filter((name) => given.includes(name));
}

/** The median time of some work. */
export async function timed(
  name: string,
  times: number,
  work: () => Promise<unknown>,
  goalMs?: number,
): Promise<Figure> {
  const samples: number[] = [];
  while (samples.length < times) {
    const start = performance.now();
    await work();
    samples.push(performance.now() - start);
  }
  const value = median(samples);
  return { name, value, unit: 'ms', ...(goalMs && { goal: `at most ${goalMs}`, met: value <= goalMs }) };
}

/** The median time of each contender. They take turns, so that a change in the machine's load falls on all alike. */
export async function inTurns(
  rounds: number,
  contenders: Record<string, () => Promise<unknown>>,
): Promise<Figure[]> {
  const entries = Object.entries(contenders).map(([name, work]) => ({ name, work, samples: [] as number[] }));
  for (let round = 0; round < rounds; round++)
    for (const { name, work, samples } of entries) samples.push((await timed(name, 1, work)).value);
  return entries.map(({ name, samples }) => ({ name, value: median(samples), unit: 'ms' }));
}
