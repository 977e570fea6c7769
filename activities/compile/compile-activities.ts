import { ApplicationFailure } from '@temporalio/activity';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { CompileJob } from '../../artifacts-schema/compile-job.ts';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { addDraft } from '../library/revisions.ts';
import { currentWorkflow, discreetly, unauthorized } from '../run/activity.ts';
import { updateNamed } from '../store/named.ts';
import type { Store } from '../store/store.ts';

type Compiler = (store: Store, trace: Hash, answers: CompileJob['answers']) => Promise<Pack>;

export const compileJobName = (workflowId: string): string => `compiles/${workflowId}`;

async function carryOut(store: Store, compileTrace: Compiler, job: CompileJob): Promise<CompileJob> {
  try {
    const { revision } = await addDraft(store, await compileTrace(store, job.trace, job.answers), 'compiled');
    return { ...job, draft: revision };
  } catch (error) {
    return { ...job, failure: { message: messageOf(error), usage: error instanceof UsageError } };
  }
}

export const createCompileActivities = (store: Store, compileTrace: Compiler) => ({
  /** Safe to repeat: a trace always compiles to the same draft. */
  compileDraft: (): Promise<{ trace: Hash; draft: Hash }> =>
    discreetly(async () => {
      const name = compileJobName(currentWorkflow().workflowId);
      const { trace, draft } = await updateNamed(store, CompileJob, name, (job) => {
        if (!job) throw unauthorized();
        return (job.draft ?? job.failure) ? job : carryOut(store, compileTrace, job);
      });
      if (draft) return { trace, draft };
      throw ApplicationFailure.nonRetryable(
        `Trace ${trace} did not compile. The command says why.`,
        'Uncompiled',
      );
    }),
});
export type CompileActivities = ReturnType<typeof createCompileActivities>;
