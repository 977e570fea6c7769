import { z } from 'zod';

/** How to read a batch's rows file. Each is needed only where the file itself leaves a doubt. */
export const RowsOptions = z.strictObject({
  /** Each is `PARAMETER=COLUMN`, or the other way round. */
  map: z.array(z.string()).optional(),
  /** A sheet's name, or its number from 1. */
  sheet: z.string().optional(),
  encoding: z.string().optional(),
  delimiter: z.string().optional(),
  dateFormat: z.string().optional(),
  locale: z.string().optional(),
  hiddenRows: z.enum(['enter', 'skip']).optional(),
});
export type RowsOptions = z.infer<typeof RowsOptions>;
