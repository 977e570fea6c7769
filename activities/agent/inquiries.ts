import { ApplicationFailure } from '@temporalio/activity';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import { Inquiry } from '../../artifacts-schema/inquiry.ts';
import { forTemporal } from '../models/activity-failure.ts';
import { Budget } from '../models/budget.ts';
import { ModelFailure } from '../models/failure.ts';
import type { CallOptions, Model } from '../models/model.ts';
import type { Models } from '../models/models.ts';
import { makeDraft, proposeFromFeedback } from '../revise/feedback.ts';
import { currentWorkflow, discreetly, unauthorized } from '../run/activity.ts';
import { findRun } from '../run/find-run.ts';
import type { Records } from '../run/records.ts';
import { getNamed, updateNamed } from '../store/named.ts';
import { routeByModel } from './routing.ts';

export const inquiryName = (workflowId: string): string => `inquiries/${workflowId}`;

/** A key that was lost with a worker comes back with the command that waits for the answer. */
function inHistory(error: unknown): unknown {
  if (error instanceof UsageError) return ApplicationFailure.nonRetryable('The command says why.', 'Refused');
  if (!(error instanceof ModelFailure)) return error;
  return error.kind === 'keyless'
    ? ApplicationFailure.retryable('No key.', 'model-keyless')
    : forTemporal(error);
}

/** Safe to repeat: the answer is stored before anything is done with it, and is asked for only until there is one. */
export function createInquiryActivities(records: Records, models: Models) {
  const { store } = records;

  async function answer(
    { question }: Inquiry,
    asking: CallOptions & { model: Model },
  ): Promise<Partial<Inquiry>> {
    if (question.kind === 'feedback')
      return {
        proposed: await proposeFromFeedback(await findRun(records, question.runId), question, asking),
      };
    const packs = await Promise.all(question.revisions.map((revision) => records.pack(revision)));
    return { route: await routeByModel(packs, question.sentence, asking) };
  }

  async function inquire(signal: AbortSignal): Promise<void> {
    const { workflowId } = currentWorkflow();
    // This throws if the command has given up meanwhile, so that a late reply changes nothing.
    const note = (news: Partial<Inquiry>) =>
      updateNamed(store, Inquiry, inquiryName(workflowId), (now) => {
        if (!now) throw unauthorized();
        return { ...now, ...news };
      });
    const inquiry = await getNamed(store, Inquiry, inquiryName(workflowId));
    if (!inquiry) throw unauthorized();
    const budget = new Budget({}, inquiry);
    try {
      const open = () => models.open(workflowId, inquiry.setup);
      const isAnswered = inquiry.route ?? inquiry.proposed;
      const news = isAnswered ? {} : await answer(inquiry, { model: await open(), budget, signal });
      const { proposed } = await note({ ...news, calls: budget.calls, failure: undefined });
      if (proposed) await makeDraft(store, proposed);
    } catch (error) {
      const failure = `${error instanceof ModelFailure ? 'Nothing was done. ' : ''}${messageOf(error)}`;
      await note({ calls: budget.calls, failure });
      throw inHistory(error);
    }
  }

  return { inquire: () => discreetly(inquire) };
}
export type InquiryActivities = ReturnType<typeof createInquiryActivities>;
