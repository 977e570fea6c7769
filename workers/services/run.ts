import { readConfirmed, readRevision } from '../../activities/library/revisions.ts';
import { findRun } from '../../activities/run/find-run.ts';
import { closeRun } from '../../activities/run/receipt.ts';
import { firstExit } from '../../activities/run/route.ts';
import { RunLog } from '../../activities/run/run-log.ts';
import { completeValues } from '../../activities/run/values.ts';
import { picturesIn } from '../../artifacts-schema/pack-soundness.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { runOperations } from '../../artifacts-schema/operations/runs.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { RunInput } from '../../artifacts-schema/run-progress.ts';
import { workerNamedBy } from '../desktops/offers.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { judgementsIn } from '../../artifacts-schema/pack.ts';
import type { Stack } from '../stack/stack.ts';
import { approve, packOfOneGoal, provideKeysAgain, refuseOtherWorkers, setUpAgent } from './agent.ts';
import { provideAgain, secretsFor } from './secrets.ts';
import { awaitClosing, openDesktopFor, startWorkflow, watching } from './starting.ts';

type RunService = Pick<Handlers<typeof runOperations>, 'planRun' | 'startRun' | 'followRun' | 'approve'>;

/** Reads past every cache, so that a corrupt blob is found before any input. */
export async function readRunnable({ store }: Stack, name: string, hasModel = false) {
  const confirmed = await readConfirmed(store, name);
  const judgements = judgementsIn(confirmed.pack);
  if (judgements.length > 0 && !hasModel) {
    throw new UsageError(
      `"${name}" needs judgement at ${judgements.join(', ')}, so replaying it could do the wrong thing. Add --model, or record it with that choice as a --param, or if the choice never changes, remove the marks with "reprise edit ${name}".`,
    );
  }
  await Promise.all(picturesIn(confirmed.pack).map((hash) => store.get(hash)));
  return confirmed;
}

export function runService(stack: Stack, caller: Caller): RunService {
  const { store, work } = stack;
  return {
    async planRun({ name, values }) {
      const found = await readRevision(store, name);
      return { ...found, values: completeValues(found.pack, values) };
    },

    async startRun(given) {
      const { runId, sharing, rehearse } = given;
      const chosen = await setUpAgent(stack, caller, runId, given.agent);
      if (chosen) refuseOtherWorkers([given.target]);
      const { revision, pack, agent } = given.untaught
        ? await packOfOneGoal(stack, caller, given.target, given.untaught, chosen)
        : { ...(await readRunnable(stack, given.name, chosen !== undefined)), agent: chosen };
      const values = completeValues(pack, given.values);
      const { secrets, secretsNeeded } = secretsFor(pack, given.secrets, caller);
      if (secretsNeeded.length > 0 && workerNamedBy(given.target) === undefined) return { secretsNeeded };
      const { id: desktop, taskQueue } = await openDesktopFor(stack, caller, given, pack);

      const request = { runId, name: pack.name, revision, desktop, values, sharing, rehearse, agent };
      await RunLog.request(store, { ...request, holder: runId, abandon: false });
      work.provisions.set(runId, { secrets, environment: caller.environment });
      const args: [RunInput] = [{ desktopQueue: taskQueue, first: firstExit(pack) }];
      try {
        await startWorkflow(stack, 'runPack', { workflowId: runId, summary: pack.name, args });
      } catch (error) {
        // The start may still have arrived, and must not act after the caller was told that it failed.
        const log = await findRun(work.records, runId);
        await log.append({ kind: 'ended', cause: 'halted', reason: 'Temporal did not take the run.' });
        throw error;
      }
      return { runId };
    },

    approve: ({ runId, hash }) => approve(work, runId, hash),

    async followRun({ runId, secrets }, { signal, emit }) {
      const log = await findRun(work.records, runId);
      if (!log.standing.receipt) await provideAgain(work, caller, runId, log.request.revision, secrets);
      if (!log.standing.receipt) await provideKeysAgain(work, caller, log.request.agent);
      const stopWatching = watching(async () => (await work.records.log(runId))?.standing.wait, emit);
      await awaitClosing(stack, runId, signal).finally(stopWatching);
      work.provisions.delete(runId);
      const closed = await closeRun(work.records, await findRun(work.records, runId), 'broken');
      return { ...closed, url: stack.webUrlOf(runId) };
    },
  };
}
