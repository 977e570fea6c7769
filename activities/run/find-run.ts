import { UsageError } from '../../artifacts-schema/errors.ts';
import { RunId } from '../../artifacts-schema/run.ts';
import type { Records } from './records.ts';
import type { RunLog } from './run-log.ts';

export async function findRun(records: Records, runId: string): Promise<RunLog> {
  const log = RunId.safeParse(runId).success ? await records.log(runId) : undefined;
  if (!log) throw new UsageError(`There is no run "${runId}". See "reprise runs".`);
  return log;
}
