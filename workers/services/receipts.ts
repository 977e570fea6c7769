import { evidenceFiles } from '../../activities/run/evidence.ts';
import { findRun } from '../../activities/run/find-run.ts';
import { settleOpenRuns } from '../../activities/run/open-runs.ts';
import { listRuns } from '../../activities/run/run-list.ts';
import { getArtifact } from '../../activities/store/store.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { runOperations } from '../../artifacts-schema/operations/runs.ts';
import { Receipt } from '../../artifacts-schema/receipt.ts';
import type { Stack } from '../stack/stack.ts';

const settleMs = 3000;

export function receiptService(
  stack: Stack,
): Pick<Handlers<typeof runOperations>, 'listRuns' | 'readReceipt'> {
  const { store, temporal, work } = stack;
  // With Temporal down, what the store has is still worth showing.
  const settle = () =>
    temporal
      .withDeadline(Date.now() + settleMs, () => settleOpenRuns(work.records, temporal))
      .catch(() => {});

  return {
    async listRuns({ name, limit }) {
      await settle();
      return (await listRuns(work.records, { name, limit })).runs;
    },

    async readReceipt({ runId, evidence }, { emit }) {
      await settle();
      const hash = (await findRun(work.records, runId)).standing.receipt;
      if (!hash)
        throw new UsageError(`${runId} has not ended, so it has no receipt yet. See "reprise runs".`);
      const receipt = await getArtifact(store, Receipt, hash);
      if (evidence) for await (const file of evidenceFiles(store, receipt)) emit(file);
      return { hash, receipt, url: stack.webUrlOf(runId) };
    },
  };
}
