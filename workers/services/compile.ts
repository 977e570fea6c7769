import { compileJobName } from '../../activities/compile/compile-activities.ts';
import { findTrace, packName } from '../../activities/library/indexes.ts';
import { narrationToCompile } from '../../activities/narration/library.ts';
import { getArtifact } from '../../activities/store/store.ts';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { CompileJob } from '../../artifacts-schema/compile-job.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { teachOperations } from '../../artifacts-schema/operations/teach.ts';
import { shortHash } from '../../artifacts-schema/short-hash.ts';
import { Pack } from '../../artifacts-schema/pack.ts';
import { Trace } from '../../artifacts-schema/trace.ts';
import { newWorkflowId } from '../../artifacts-schema/workflow-id.ts';
import type { Stack } from '../stack/stack.ts';
import { carryOutJob } from './jobs.ts';

function draftOf({ draft, failure, model }: Partial<CompileJob>, workflowId: string): Hash {
  const unfinished = `The workflow ${workflowId} ended without a draft.`;
  if (!draft)
    throw new (failure?.usage ? UsageError : Error)(
      `${failure?.message ?? unfinished} The recording is kept.`,
    );
  if (!model || model.draft) return model?.draft ?? draft;
  throw new Error(
    `${model.failure ?? unfinished}\nThe recording is kept, and so is the model-free draft ${shortHash(draft)}.`,
  );
}

async function carryOut(
  stack: Stack,
  workflowId: string,
  name: string,
  job: CompileJob,
  signal: AbortSignal,
) {
  const workflow = { workflowId, summary: packName(name), args: [{ withModel: job.model !== undefined }] };
  const stored = { schema: CompileJob, name: compileJobName(workflowId), job };
  return draftOf((await carryOutJob(stack, 'compilePack', workflow, stored, signal)) ?? {}, workflowId);
}

export const compileService = (
  stack: Stack,
  caller: Caller,
): Pick<Handlers<typeof teachOperations>, 'compile'> => ({
  async compile({ name, answers, trace: prefix, choice = {}, ignoreNarration, questionsFirst }, { signal }) {
    const { store, work } = stack;
    await work.spools.sealAbandoned();
    const trace = await findTrace(store, name, prefix);
    const job: CompileJob = { format: 'reprise.compile-job', version: 1, trace, answers };
    async function compile(workflowId: string, model?: CompileJob['model']) {
      const revision = await carryOut(stack, workflowId, name, { ...job, model }, signal);
      return {
        trace,
        revision,
        pack: await getArtifact(store, Pack, revision),
        url: stack.webUrlOf(workflowId),
      };
    }

    const workflowId = newWorkflowId('compile');
    try {
      if ((await getArtifact(store, Trace, trace)).extension) {
        if (choice.model === undefined) return await compile(workflowId);
        throw new UsageError('A further demonstration is merged with no model. Leave out --model.');
      }
      const setup = await work.models.choose(workflowId, 'compile', choice, caller);
      if (!setup) return await compile(workflowId);
      const narration = ignoreNarration ? undefined : await narrationToCompile(store, { name, trace });
      const plain = questionsFirst ? await compile(newWorkflowId('compile')) : undefined;
      if (plain?.pack.questions.some(({ id, choices }) => choices.length > 0 && !Object.hasOwn(answers, id)))
        return plain;
      return await compile(workflowId, { setup, narration, calls: [] });
    } finally {
      work.models.forget(workflowId);
    }
  },
});
