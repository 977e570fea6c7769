import studentCdf from '@stdlib/stats-base-dists-t-cdf';
import studentQuantile from '@stdlib/stats-base-dists-t-quantile';
import adjust from '@stdlib/stats-padjust';
import { deviation, mean, quantile, rollup, sum } from 'd3-array';
import type { Difference, Interval, Rate, Spread } from '../../artifacts-schema/statistics.ts';

// The standard normal's 97.5th percentile.
const z = 1.959963984540054;
// Means of thirds and sevenths that are equal differ in their last bits.
const noSpread = 1e-12;

/** Wilson's 95% score interval. Nothing is known of a rate with no trials, so it is null and never 0. */
export function rateOf(count: number, total: number): Rate {
  if (total === 0) return { count, total, rate: null, interval: null };
  const centre = (count + z ** 2 / 2) / (total + z ** 2);
  const half = (z * Math.sqrt((count * (total - count)) / total + z ** 2 / 4)) / (total + z ** 2);
  const interval: Interval = [count === 0 ? 0 : centre - half, count === total ? 1 : centre + half];
  return { count, total, rate: count / total, interval };
}

export function spreadOf(found: (number | undefined)[]): Spread {
  const values = found.filter((value) => value !== undefined);
  if (values.length === 0) return null;
  const at = (share: number) => quantile(values, share) ?? NaN;
  const total = sum(values);
  return {
    n: values.length,
    total,
    mean: total / values.length,
    q1: at(0.25),
    median: at(0.5),
    q3: at(0.75),
  };
}

export type Observation = { cluster: string; value: number };

/** The mean of one difference for each cluster, with Student's 95% interval and two-sided test. */
export function meanDifference(differences: number[]): Difference {
  const clusters = differences.length;
  const [estimate = null, spread] = [mean(differences), deviation(differences)];
  if (estimate === null || spread === undefined) return { clusters, estimate, interval: null, p: null };
  // With no spread the t-test would claim certainty. The sign test is exact there.
  if (spread < noSpread)
    return { clusters, estimate, interval: null, p: Math.abs(estimate) < noSpread ? 1 : 2 ** (1 - clusters) };
  const error = spread / Math.sqrt(clusters);
  const half = studentQuantile(0.975, clusters - 1) * error;
  const p = 2 * studentCdf(-Math.abs(estimate / error), clusters - 1);
  return { clusters, estimate, interval: [estimate - half, estimate + half], p };
}

/** Repeats are averaged within their cluster first, since they are not independent. A cluster needs both sides. */
export function pairedDifference(treated: Observation[], control: Observation[]): Difference {
  const means = (side: Observation[]) =>
    rollup(
      side,
      (repeats) => sum(repeats, ({ value }) => value) / repeats.length,
      ({ cluster }) => cluster,
    );
  const controls = means(control);
  return meanDifference(
    [...means(treated)].flatMap(([cluster, value]) => {
      const paired = controls.get(cluster);
      return paired === undefined ? [] : value - paired;
    }),
  );
}

/** A contrast that has no p-value was still planned, so it counts in the size of the family. */
export function holm(values: (number | null)[]): (number | null)[] {
  const adjusted =
    values.length > 0
      ? adjust(
          values.map((p) => p ?? 1),
          'holm',
        )
      : [];
  return values.map((p, index) => (p === null ? null : (adjusted[index] ?? null)));
}
