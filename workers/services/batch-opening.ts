import { setTimeout as delay } from 'node:timers/promises';
import type { Batch } from '../../activities/batch/batches.ts';
import { type CheckedRows, readCheckedRows } from '../../activities/batch/checked-rows.ts';
import { planRows } from '../../activities/batch/planning.ts';
import { closeBatch } from '../../activities/batch/report-activities.ts';
import { packName } from '../../activities/library/indexes.ts';
import { settleOpenRuns } from '../../activities/run/open-runs.ts';
import { isRunning } from '../../activities/run/turn.ts';
import { hashOf } from '../../activities/store/blobs.ts';
import type { BatchInput } from '../../artifacts-schema/batch-progress.ts';
import type { BatchPlan } from '../../artifacts-schema/batch.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { BatchOptions } from '../../artifacts-schema/operations/batches.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Values } from '../../artifacts-schema/template.ts';
import { workerNamedBy } from '../desktops/offers.ts';
import { sessionVariables } from '../environment.ts';
import type { Stack } from '../stack/stack.ts';
import { setUpBatchAgent } from './agent.ts';
import { readRunnable } from './run.ts';
import { secretsFor } from './secrets.ts';
import { awaitClosing, openDesktopFor, startWorkflow } from './starting.ts';

const unstartedMs = 250;

export type Opening = {
  batchId: string;
  options: BatchOptions;
  caller: Caller;
  secrets: Values;
  /** With nobody there to be asked for a missing secret, the batch starts and waits for it. */
  unattended?: boolean;
  signal: AbortSignal;
  tell: (note: string) => void;
};

function commandOf(
  { table }: CheckedRows,
  { file: _file, overlap: _overlap, ...options }: BatchOptions,
): string {
  return hashOf(Buffer.from(JSON.stringify([table, options])));
}

/** Safe to repeat, so whoever finds a batch open starts it, in case its own command died first. */
function start(stack: Stack, { plan, tally }: Batch): Promise<void> {
  const lanes = plan.lanes.map(({ queue }) => ({ queue, failures: 0 }));
  const args: [BatchInput] = [
    { homeQueue: plan.homeQueue, lanes, rows: tally.toEnter.length, next: 0, pauseAfter: plan.pauseAfter },
  ];
  return startWorkflow(stack, 'runBatch', {
    workflowId: plan.batchId,
    summary: `${plan.name}, ${tally.toEnter.length} rows`,
    args,
  });
}

export async function lanesFor(
  stack: Stack,
  caller: Caller,
  { targets, sharing }: BatchOptions,
  pack: Pack,
): Promise<BatchPlan['lanes']> {
  const desktops = await Promise.all(
    targets.map((target) => openDesktopFor(stack, caller, { target, sharing }, pack)),
  );
  const twice = targets.find((_, at) => desktops.findIndex(({ id }) => id === desktops[at]?.id) < at);
  if (twice) throw new UsageError(`${twice} is the same desktop as another target. Name each desktop once.`);
  return desktops.map(({ id, taskQueue }) => ({ desktop: id, queue: taskQueue }));
}

/** The pack's open batch, if its workflow is alive. */
async function liveBatch(stack: Stack, batch: Batch | undefined): Promise<Batch | undefined> {
  if (!batch) return undefined;
  if (batch.state.status === 'open') await start(stack, batch);
  if (await isRunning(stack.temporal, batch.plan.batchId)) return batch;
  await closeBatch(stack.work.batches, stack.temporal, batch.plan.batchId, 'stopped');
  return undefined;
}

/** Starts a batch or finds the one to attach to. The ledger is read only once nothing else is entering the pack. */
export async function openBatch(
  stack: Stack,
  opening: Opening,
): Promise<{ batchId: string } | { ambiguous: string[] } | { secretsNeeded: string[] }> {
  const { store, temporal, work } = stack;
  const { batchId, options, caller, signal } = opening;
  const name = packName(options.name);
  const agent = await setUpBatchAgent(stack, caller, batchId, options);
  const { revision, pack } = await readRunnable(stack, name, agent !== undefined);
  const checked = await readCheckedRows(pack, options);
  for (const note of checked.notes) opening.tell(note);
  const command = commandOf(checked, options);
  const onOtherMachines = options.targets.every((target) => workerNamedBy(target) !== undefined);
  let awaited: string | undefined;
  for (;;) {
    const latest = await work.batches.latestPlan(name);
    const live = await liveBatch(stack, await work.batches.ofPlan(latest));
    if (await work.batches.find(batchId)) return { batchId };
    if (live?.state.status === 'open' && live.plan.command === command) return { batchId: live.plan.batchId };

    const { secrets, secretsNeeded } = secretsFor(pack, opening.secrets, caller);
    if (secretsNeeded.length > 0 && !opening.unattended && !onOtherMachines) return { secretsNeeded };
    const open = await settleOpenRuns(work.records, temporal);
    const ahead = live?.plan.batchId ?? open.find(({ request }) => request.name === name)?.request.runId;
    if (ahead) {
      // A run that is requested and not yet started has no workflow to wait for.
      if (ahead === awaited) await delay(unstartedMs);
      else opening.tell(`Waiting for ${ahead}, which is entering ${name} too.`);
      awaited = ahead;
      await awaitClosing(stack, ahead, signal);
      continue;
    }

    const planned = await planRows(store, pack, checked, options);
    if ('ambiguous' in planned) return planned;
    const lanes = await lanesFor(stack, caller, options, pack);
    const { sharing, rehearse, pauseAfter, webhook } = options;
    const { table, header, out } = checked;
    const settings = {
      batchId,
      name,
      revision,
      command,
      table,
      header,
      out,
      homeQueue: stack.homeQueue,
      lanes,
      sharing,
      rehearse,
      pauseAfter,
      webhook,
      notify: options.notify ? sessionVariables(caller.environment) : undefined,
      agent,
    };
    signal.throwIfAborted();
    if (secretsNeeded.length === 0)
      work.provisions.set(batchId, { secrets, environment: caller.environment });
    // The next turn of the loop starts it.
    await work.batches.open({ format: 'reprise.batch-plan', version: 1, ...settings, ...planned }, latest);
  }
}
