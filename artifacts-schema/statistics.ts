// What is not known is null, never 0. Every interval is a 95% one.

export type Interval = [low: number, high: number];

export type Rate = { count: number; total: number; rate: number | null; interval: Interval | null };

/** Of the `n` episodes that have the value. */
export type Spread = {
  n: number;
  total: number;
  mean: number;
  q1: number;
  median: number;
  q3: number;
} | null;

/** An interval needs two clusters that differ. */
export type Difference = {
  clusters: number;
  estimate: number | null;
  interval: Interval | null;
  p: number | null;
};
