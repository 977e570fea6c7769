import type { Batch } from '../../activities/batch/batches.ts';
import { reconcile } from '../../activities/batch/reconcile.ts';
import { closeBatch } from '../../activities/batch/report-activities.ts';
import { saveResults } from '../../activities/batch/results.ts';
import { packName } from '../../activities/library/indexes.ts';
import { settleOpenRuns } from '../../activities/run/open-runs.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { batchOperations, BatchReport } from '../../artifacts-schema/operations/batches.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Stack } from '../stack/stack.ts';
import { provideKeysAgain } from './agent.ts';
import { openBatch } from './batch-opening.ts';
import { provideAgain } from './secrets.ts';
import { awaitClosing, watching } from './starting.ts';

async function reportOn({ plan, state, tally }: Batch): Promise<BatchReport> {
  const saved = await saveResults(tally).catch((error: unknown) => ({
    results: plan.out,
    warning: `${messageOf(error)} The ledger has every row, so the same command with another --out enters none twice.`,
  }));
  const rows = tally.fileRows().map(({ number, cells: _cells, ...result }) => ({ row: number, ...result }));
  return { ...tally.progress(state), ...saved, rows, modelUse: state.modelUse };
}

export function batchService(stack: Stack, caller: Caller): Handlers<typeof batchOperations> {
  const { store, temporal, work } = stack;

  async function current(batchId: string): Promise<Batch> {
    const batch = await work.batches.find(batchId);
    if (!batch) throw new UsageError(`There is no batch "${batchId}". Start it with "reprise batch".`);
    await batch.tally.refresh();
    return batch;
  }

  return {
    startBatch: (request, { signal, emit }) =>
      openBatch(stack, { ...request, caller, signal, tell: (note) => emit({ note }) }),

    async followBatch({ batchId, secrets }, { signal, emit }) {
      const { revision, agent } = (await current(batchId)).plan;
      await provideAgain(work, caller, batchId, revision, secrets);
      await provideKeysAgain(work, caller, agent);
      const stopWatching = watching(
        () => current(batchId).then(({ tally, state }) => tally.progress(state)),
        emit,
      );
      await awaitClosing(stack, batchId, signal).finally(stopWatching);
      work.provisions.delete(batchId);
      work.models.forget(batchId);
      await closeBatch(work.batches, temporal, batchId, 'stopped');
      return { ...(await reportOn(await current(batchId))), url: stack.webUrlOf(batchId) };
    },

    async reconcile({ name, verdicts }) {
      await settleOpenRuns(work.records, temporal);
      return reconcile(store, name && packName(name), new Map(Object.entries(verdicts)));
    },
  };
}
