import { randomUUID } from 'node:crypto';
import { route } from '../../activities/agent/routing.ts';
import { packNames, readIndex } from '../../activities/library/indexes.ts';
import { Budget } from '../../activities/models/budget.ts';
import { ModelFailure } from '../../activities/models/failure.ts';
import type { Model } from '../../activities/models/model.ts';
import { draftFromFeedback } from '../../activities/revise/feedback.ts';
import { findRun } from '../../activities/run/open-runs.ts';
import { storedReceipt } from '../../activities/run/run-log.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { ModelChoice, ModelRole } from '../../artifacts-schema/model.ts';
import type { instructionOperations } from '../../artifacts-schema/operations/instructions.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Stack } from '../stack/stack.ts';

const longestText = 4000;

export function checkSentence(text: string, what: string): void {
  if (text.trim() === '' || text.length > longestText)
    throw new UsageError(`Give ${what} in 1 to ${longestText} characters.`);
}

export function instructionService(
  { store, work }: Stack,
  caller: Caller,
): Handlers<typeof instructionOperations> {
  /** Nothing has been touched when such a call fails, so the person is told and may ask again. */
  async function withModel<T>(
    role: ModelRole,
    choice: ModelChoice,
    use: (budget: Budget, model?: Model) => Promise<T>,
  ) {
    const [holder, budget] = [randomUUID(), new Budget()];
    try {
      const setup = await work.models.choose(holder, role, choice, caller);
      return {
        ...(await use(budget, setup && (await work.models.open(holder, setup)))),
        calls: budget.calls,
      };
    } catch (error) {
      throw error instanceof ModelFailure ? new UsageError(`Nothing was done. ${error.message}`) : error;
    } finally {
      work.models.forget(holder);
    }
  }

  return {
    async route({ instruction, model: choice }, { signal }) {
      checkSentence(instruction, 'the instruction');
      const indexes = await Promise.all((await packNames(store)).map((name) => readIndex(store, name)));
      const packs = await Promise.all(
        indexes.flatMap(({ confirmed }) => (confirmed ? work.records.pack(confirmed) : [])),
      );
      if (packs.length === 0)
        throw new UsageError('No pack is confirmed. Teach one with "reprise record NAME", or add --no-pack.');
      return withModel('run', choice, (budget, model) =>
        route(packs, instruction, model && { model, budget, signal }),
      );
    },

    async feedback({ runId, model: choice, ...feedback }, { signal }) {
      checkSentence(feedback.text, 'the feedback');
      const [log, receipt] = [await findRun(work.records, runId), await storedReceipt(store, runId)];
      if (!receipt)
        throw new UsageError(`${runId} has not ended. Wait for it, or run "reprise stop ${runId}".`);
      return withModel('compile', choice, (budget, model) => {
        if (!model)
          throw new UsageError('Feedback needs a model. Add --model, or set REPRISE_COMPILE_MODEL.');
        return draftFromFeedback(log, receipt, feedback, { model, budget, signal });
      });
    },
  };
}
