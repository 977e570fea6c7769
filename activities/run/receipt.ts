import type { Hash } from '../../artifacts-schema/artifact.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { Receipt } from '../../artifacts-schema/receipt.ts';
import type { Ending, RunResult } from '../../artifacts-schema/run-progress.ts';
import { totalCostOf } from '../models/budget.ts';
import { learnFrom } from '../revise/learn.ts';
import { getArtifact, putArtifact } from '../store/store.ts';
import { currentWorkflow, discreetly, unauthorized } from './activity.ts';
import { conclude } from './conclusion.ts';
import { enterInLedger } from './ledger.ts';
import type { Records } from './records.ts';
import { listAsEnded } from './run-list.ts';
import { openRunName, type RunLog } from './run-log.ts';

async function draftReceipt(records: Records, log: RunLog, ending: Ending): Promise<Receipt> {
  const startedAt = log.standing.startedAt ?? log.requestedAt;
  const { runId, name, revision, desktop, values, rehearse, agent } = log.request;
  const pack = await records.pack(revision).catch((error: unknown) => {
    if (error instanceof UsageError) return undefined;
    throw error;
  });
  const conclusion = conclude(pack, log.standing, ending);
  const { calls } = log.standing.agency;
  const learned =
    pack && calls.length > 0 && !log.request.episode && conclusion.outcome === 'verified'
      ? await learnFrom(log, pack)
      : undefined;
  return {
    format: 'reprise.receipt',
    version: 1,
    ...{ runId, name, revision, desktop, values, rehearsal: rehearse },
    ...conclusion,
    startedAt,
    durationMs: Math.max(0, Date.now() - Date.parse(startedAt)),
    steps: [...log.standing.steps],
    checks: log.standing.judgement?.checks ?? [],
    modelCalls: calls.length,
    agent: agent && { harness: agent.harness, calls: [...calls], costUsd: totalCostOf(calls), learned },
    outputs: log.standing.outputs,
    log: log.head,
  };
}

export type StoredReceipt = { hash: Hash; receipt: Receipt };

async function seal(records: Records, log: RunLog, ending: Ending): Promise<StoredReceipt> {
  while (!log.standing.receipt) {
    const receipt = await draftReceipt(records, log, ending);
    const hash = await putArtifact(records.store, Receipt, receipt);
    if (log.head === receipt.log && (await log.tryAppend({ kind: 'closed', receipt: hash })))
      return { hash, receipt };
  }
  return {
    hash: log.standing.receipt,
    receipt: await getArtifact(records.store, Receipt, log.standing.receipt),
  };
}

/** Ends the run's authority, gives it its one receipt and tells the ledger. Safe to repeat. */
export async function closeRun(records: Records, log: RunLog, ending: Ending): Promise<StoredReceipt> {
  const { store } = records;
  const sealed = await seal(records, log, ending);
  const name = openRunName(log.request.runId);
  const open = await store.resolve(name);
  if (open) {
    await listAsEnded(store, sealed);
    await enterInLedger(store, log.request, sealed.receipt);
    await store.swap(name, open, undefined);
  }
  return sealed;
}

export const resultOf = ({ hash, receipt }: StoredReceipt): RunResult => ({
  outcome: receipt.outcome,
  receipt: hash,
});

export const createReceiptActivities = (records: Records) => ({
  // Any execution with the run's id may close it: there is one at a time, so the one that claimed it has ended.
  writeReceipt: (ending: Ending): Promise<RunResult> =>
    discreetly(async () => {
      const log = await records.log(currentWorkflow().workflowId);
      if (!log) throw unauthorized();
      return resultOf(await closeRun(records, log, ending));
    }),
});
export type ReceiptActivities = ReturnType<typeof createReceiptActivities>;
