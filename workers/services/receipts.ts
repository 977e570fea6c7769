import { evidenceFiles } from '../../activities/run/evidence.ts';
import { findRun, settleOpenRuns } from '../../activities/run/open-runs.ts';
import { RunLog, runIds } from '../../activities/run/run-log.ts';
import { getArtifact, type Store } from '../../activities/store/store.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { runOperations, RunSummary } from '../../artifacts-schema/operations/runs.ts';
import { Receipt } from '../../artifacts-schema/receipt.ts';
import type { Stack } from '../stack/stack.ts';

const settleMs = 3000;
const { compare } = new Intl.Collator('en', { numeric: true });
const withoutKind = (runId: string) => runId.slice(runId.indexOf('-'));

async function summarize(
  store: Store,
  { request: { runId, name }, requestedAt, standing }: RunLog,
): Promise<RunSummary> {
  const { outcome, reason } = standing.receipt
    ? await getArtifact(store, Receipt, standing.receipt)
    : ({ outcome: standing.wait ? 'waiting' : 'running', reason: standing.wait?.message ?? '' } as const);
  return { runId, name, requestedAt, outcome, reason };
}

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
      const summaries: RunSummary[] = [];
      for (const runId of (await runIds(store)).toSorted((a, b) => compare(withoutKind(b), withoutKind(a)))) {
        if (summaries.length === limit) break;
        const log = await RunLog.open(store, runId);
        if (log && (name === undefined || log.request.name === name.normalize()))
          summaries.push(await summarize(store, log));
      }
      return summaries;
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
