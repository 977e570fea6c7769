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
