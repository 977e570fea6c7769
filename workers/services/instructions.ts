import { inquiryName } from '../../activities/agent/inquiries.ts';
import { routeByWording, unrouted } from '../../activities/agent/routing.ts';
import { confirmedRevisions } from '../../activities/library/indexes.ts';
import { findRun } from '../../activities/run/find-run.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { Inquiry } from '../../artifacts-schema/inquiry.ts';
import type { ModelChoice } from '../../artifacts-schema/model.ts';
import type { instructionOperations } from '../../artifacts-schema/operations/instructions.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Stack } from '../stack/stack.ts';
import { carryOutJob } from './jobs.ts';

const longestText = 4000;

const stages = {
  route: { type: 'routeSentence', role: 'run' },
  feedback: { type: 'draftRevision', role: 'compile' },
} as const;

export function checkSentence(text: string, what: string): void {
  if (text.trim() === '' || text.length > longestText)
    throw new UsageError(`Give ${what} in 1 to ${longestText} characters.`);
}

export function instructionService(stack: Stack, caller: Caller): Handlers<typeof instructionOperations> {
  const { store, work } = stack;

  /** Nothing if no model is named. Nothing has been touched when it fails, so the person is told and may ask again. */
  async function inquire(
    workflowId: string,
    question: Inquiry['question'],
    choice: ModelChoice,
    signal: AbortSignal,
  ) {
    const { type, role } = stages[question.kind];
    try {
      const setup = await work.models.choose(workflowId, role, choice, caller);
      if (!setup) return undefined;
      const job: Inquiry = { format: 'reprise.inquiry', version: 1, question, setup, calls: [] };
      const stored = { schema: Inquiry, name: inquiryName(workflowId), job };
      const ended = await carryOutJob(stack, type, { workflowId, summary: question.kind }, stored, signal);
      if (ended && ended.failure === undefined && (ended.route ?? ended.proposed)) return ended;
      throw new UsageError(ended?.failure ?? `The workflow ${workflowId} ended with no answer. Ask again.`);
    } finally {
      work.models.forget(workflowId);
    }
  }

  return {
    async route({ id, instruction: sentence, model }, { signal }) {
      checkSentence(sentence, 'the instruction');
      const revisions = await confirmedRevisions(store);
      if (revisions.length === 0)
        throw new UsageError('No pack is confirmed. Teach one with "reprise record NAME", or add --no-pack.');
      const packs = await Promise.all(revisions.map((revision) => work.records.pack(revision)));
      const worded = routeByWording(packs, sentence);
      if (worded) return { ...worded, calls: [] };
      const answered = await inquire(id, { kind: 'route', sentence, revisions }, model, signal);
      if (!answered?.route) throw unrouted(packs);
      return { ...answered.route, calls: answered.calls, url: stack.webUrlOf(id) };
    },

    async feedback({ id, model, ...feedback }, { signal }) {
      const { runId, text } = feedback;
      checkSentence(text, 'the feedback');
      if (!(await findRun(work.records, runId)).standing.receipt)
        throw new UsageError(`${runId} has not ended. Wait for it, or run "reprise stop ${runId}".`);
      const answered = await inquire(id, { kind: 'feedback', ...feedback }, model, signal);
      if (!answered?.proposed)
        throw new UsageError('Feedback needs a model. Add --model, or set REPRISE_COMPILE_MODEL.');
      return { ...answered.proposed, calls: answered.calls, url: stack.webUrlOf(id) };
    },
  };
}
