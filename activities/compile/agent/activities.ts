import type { Hash } from '../../../artifacts-schema/artifact.ts';
import { CompileJob, type ModelJob } from '../../../artifacts-schema/compile-job.ts';
import { messageOf } from '../../../artifacts-schema/errors.ts';
import { addDraft } from '../../library/revisions.ts';
import { Budget } from '../../models/budget.ts';
import { forTemporal } from '../../models/activity-failure.ts';
import { ModelFailure } from '../../models/failure.ts';
import type { Models } from '../../models/models.ts';
import { isLoopback } from '../../models/setup.ts';
import { currentWorkflow, discreetly, unauthorized } from '../../run/activity.ts';
import { getNamed, updateNamed } from '../../store/named.ts';
import type { Store } from '../../store/store.ts';
import { compileJobName } from '../compile-activities.ts';

export function createCompilerAgentActivities(store: Store, models: Models) {
  const note = (workflowId: string, news: Partial<ModelJob>) =>
    updateNamed(store, CompileJob, compileJobName(workflowId), (job) => {
      if (!job?.model) throw unauthorized();
      return { ...job, model: { ...job.model, ...news } };
    });

  async function interpretDraft(signal: AbortSignal): Promise<{ draft: Hash }> {
    const { workflowId } = currentWorkflow();
    const job = await getNamed(store, CompileJob, compileJobName(workflowId));
    if (!job?.draft || !job.model) throw unauthorized();
    const { setup, narration, calls, draft } = job.model;
    if (draft) return { draft };
    const budget = new Budget({}, { calls });
    try {
      const model = await models.open(workflowId, setup);
      // It saves uploading every picture only to be turned away.
      if (!isLoopback(setup.endpoint)) await model.preflight(signal);
      const { interpret } = await import('./interpret.ts');
      const pack = await interpret(store, { draft: job.draft, trace: job.trace, narration }, model, {
        budget,
        signal,
      });
      // This throws if the command has given up meanwhile, so that a late reply changes nothing.
      await note(workflowId, { calls: budget.calls });
      const { revision } = await addDraft(store, pack, 'compiled');
      await note(workflowId, { draft: revision });
      return { draft: revision };
    } catch (error) {
      await note(workflowId, { calls: budget.calls, failure: messageOf(error) });
      throw error instanceof ModelFailure ? forTemporal(error) : error;
    }
  }

  /** Safe to repeat: it acts on no desktop, and until it succeeds the model-free draft stands. */
  return { interpretDraft: () => discreetly(interpretDraft) };
}
export type CompilerAgentActivities = ReturnType<typeof createCompilerAgentActivities>;
