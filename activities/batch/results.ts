import type { BatchReport } from '../../artifacts-schema/operations/batches.ts';
import { writeResults } from './files/write-results.ts';
import type { Tally } from './tally.ts';

export async function saveResults(tally: Tally): Promise<Pick<BatchReport, 'results' | 'warning'>> {
  const { out, header } = tally.plan;
  const results = await tally.alone(() => writeResults(out, header, tally.fileRows()));
  return results === out
    ? { results }
    : { results, warning: `${out} is open in another program, so the results are in ${results}.` };
}
