import { collectGarbage } from '../../activities/retention/collect.ts';
import { settleOpenRuns } from '../../activities/run/open-runs.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { retentionOperations } from '../../artifacts-schema/operations/retention.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Stack } from '../stack/stack.ts';

const dayMs = 86_400_000;

function retentionDays({ environment }: Caller): number {
  const days = environment.REPRISE_RETENTION_DAYS || '30';
  if (/^\d{1,5}$/.test(days)) return Number(days);
  throw new UsageError(`REPRISE_RETENTION_DAYS is "${days}". Set it to a whole number of days.`);
}

export const retentionService = (
  { work, temporal }: Stack,
  caller: Caller,
): Handlers<typeof retentionOperations> => ({
  async collectGarbage({ keepDays = retentionDays(caller) }) {
    await settleOpenRuns(work.records, temporal);
    return { keepDays, ...(await collectGarbage(work.batches, new Date(Date.now() - keepDays * dayMs))) };
  },
});
