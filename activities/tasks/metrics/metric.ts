import { z } from 'zod';
import { Fetched } from '../getters.ts';

/** Says what it can take, so that a task which would give it anything else is known to be unsupported. */
export type Metric = {
  result: z.ZodType;
  expected: z.ZodType;
  options: z.ZodType;
  score: (result: unknown, expected: unknown, options: unknown) => number;
};

export const FileText = z
  .custom<Fetched>((value) => value instanceof Fetched, 'expected a file')
  .transform((file) => file.text);

export const Value = z.json();
export const noOptions = z.strictObject({});
/** For those whose originals take any options and read none. */
export const ignoredOptions = z.object({});

export const metric = <R, E, O>(
  [result, expected, options]: [z.ZodType<R>, z.ZodType<E>, z.ZodType<O>],
  score: (result: R, expected: E, options: O) => number | boolean,
): Metric => ({
  result,
  expected,
  options,
  score: (found, wanted, given) =>
    Number(score(result.parse(found), expected.parse(wanted), options.parse(given))),
});
