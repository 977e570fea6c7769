import { posix, resolve, win32 } from 'node:path';
import { compileJobName } from '../../activities/compile/compile-activities.ts';
import { packName, readIndex } from '../../activities/library/indexes.ts';
import type { Spool } from '../../activities/record/spool.ts';
import { getNamed, removeName, updateNamed } from '../../activities/store/named.ts';
import { getArtifact } from '../../activities/store/store.ts';
import { CompileJob } from '../../artifacts-schema/compile-job.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { CallContext, Handlers, RequestOf } from '../../artifacts-schema/operations/operation.ts';
import type { recordOperations } from '../../artifacts-schema/operations/record.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { teachOperations } from '../../artifacts-schema/operations/teach.ts';
import { Pack } from '../../artifacts-schema/pack.ts';
import { newWorkflowId } from '../../artifacts-schema/workflow-id.ts';
import { type AgentConnection, keepLease } from '../../targets/client/connect-agent.ts';
import { pathOnWindows } from '../../targets/client/windows-host.ts';
import { ConnectionLost } from '../../targets/wire/calls.ts';
import type { Stack } from '../stack/stack.ts';
import { gatherSecrets } from './secrets.ts';
import { awaitClosing, startWorkflow } from './starting.ts';

function watchedPath(path: string, target: string, { directory }: Caller): string {
  if (/^(local|sandbox)/.test(target)) return resolve(directory, path);
  if (target.startsWith('windows')) return pathOnWindows(path, directory);
  if (posix.isAbsolute(path) || win32.isAbsolute(path)) return path;
  throw new UsageError(
    `--watch ${path} is relative, and ${target} is another machine. Give its full path there.`,
  );
}

async function withLease<T>(agent: AgentConnection, work: () => Promise<T>): Promise<T> {
  const lease = newWorkflowId('record');
  const { status } = await agent.call('acquire', { lease, policy: 'observe' });
  if (status !== 'acquired') {
    throw new UsageError(
      'A run or another recording has this desktop. Wait for it to end, or use "reprise stop".',
    );
  }
  const stopKeeping = keepLease(agent, lease);
  try {
    return await work();
  } finally {
    stopKeeping();
    await agent.call('release', { lease }).catch(() => {});
  }
}

async function recordInto(
  spool: Spool,
  agent: AgentConnection,
  request: RequestOf<typeof recordOperations.record>,
  { signal, emit }: CallContext<typeof teachOperations.recordTrace>,
) {
  const unwritable = new AbortController();
  try {
    return await agent.call('record', request, {
      signal: AbortSignal.any([signal, unwritable.signal]),
      onEvent(event) {
        try {
          if (event.kind === 'ready') emit({});
          else if (!unwritable.signal.aborted) spool.add(event.events, event.blobs);
        } catch (error) {
          unwritable.abort(error);
        }
      },
    });
  } catch (error) {
    if (error instanceof ConnectionLost) return { ending: 'interrupted' as const, changes: [] };
    throw error;
  } finally {
    unwritable.signal.throwIfAborted();
  }
}

async function findTrace({ store }: Stack, name: string, prefix = ''): Promise<string> {
  const { traces } = await readIndex(store, name);
  const trace = traces.findLast((hash) => hash.startsWith(prefix));
  if (trace) return trace;
  if (traces.length === 0) throw new UsageError(`"${name}" has no recording. Run "reprise record ${name}".`);
  throw new UsageError(
    `"${name}" has no trace ${prefix}. It has: ${traces.map((hash) => hash.slice(0, 12)).join(', ')}.`,
  );
}

export function teachService(stack: Stack, caller: Caller): Handlers<typeof teachOperations> {
  const { store, work } = stack;
  return {
    async recordTrace(
      { name: given, target, instruction, parameters, optional, secretNames, ...request },
      context,
    ) {
      const name = packName(given);
      const watch = request.watch.map((path) => watchedPath(path, target, caller));
      const { secrets, secretsNeeded } = gatherSecrets(secretNames, request.secrets, caller);
      if (secretsNeeded.length > 0) return { secretsNeeded };
      const agent = await stack.desktops.agent(target, caller);
      await work.spools.sealAbandoned();
      return work.spools.using(async (spool) => {
        const { platform } = agent.hello;
        await spool.open({
          name,
          recordedAt: new Date().toISOString(),
          platform,
          instruction,
          parameters,
          optional,
          secrets: secretNames,
        });
        const record = () => recordInto(spool, agent, { ...request, watch, secrets }, context);
        const { ending, changes } = await withLease(agent, record).catch(async (error: unknown) => {
          await spool.seal(store, { changes: [], interrupted: true });
          throw error;
        });
        if (ending !== 'discarded')
          return { ending, ...(await spool.seal(store, { changes, interrupted: ending !== 'kept' })) };
        await spool.discard();
        return { ending };
      });
    },

    async compile({ name, answers, trace: prefix }, { signal }) {
      await work.spools.sealAbandoned();
      const trace = await findTrace(stack, name, prefix);
      const workflowId = newWorkflowId('compile');
      const jobName = compileJobName(workflowId);
      await updateNamed(store, CompileJob, jobName, (): CompileJob => ({
        format: 'reprise.compile-job',
        version: 1,
        trace,
        answers,
      }));
      try {
        await startWorkflow(stack, 'compilePack', { workflowId, summary: packName(name) });
        await awaitClosing(stack, workflowId, signal);
        const { draft, failure } = (await getNamed(store, CompileJob, jobName)) ?? {};
        if (draft)
          return {
            trace,
            revision: draft,
            pack: await getArtifact(store, Pack, draft),
            url: stack.webUrlOf(workflowId),
          };
        const message = failure?.message ?? `The workflow ${workflowId} ended without a draft.`;
        throw new (failure?.usage ? UsageError : Error)(`${message} The recording is kept.`);
      } finally {
        await removeName(store, jobName);
      }
    },
  };
}
