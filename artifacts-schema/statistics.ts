import { z } from 'zod';

// What is not known is null, never 0. Every interval is a 95% one.

const figure = z.number().nullable();

export const Interval = z.tuple([z.number(), z.number()]);
export type Interval = z.infer<typeof Interval>;

export const Rate = z.strictObject({
  count: z.int(),
  total: z.int(),
  rate: figure,
  interval: Interval.nullable(),
});
export type Rate = z.infer<typeof Rate>;

/** Of the `n` episodes that have the value. */
export const Spread = z
  .strictObject({
    n: z.int(),
    total: z.number(),
    mean: z.number(),
    q1: z.number(),
    median: z.number(),
    q3: z.number(),
  })
  .nullable();
export type Spread = z.infer<typeof Spread>;

/** An interval needs two clusters that differ. */
export const Difference = z.strictObject({
  clusters: z.int(),
  estimate: figure,
  interval: Interval.nullable(),
  p: figure,
});
export type Difference = z.infer<typeof Difference>;
