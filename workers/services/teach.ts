import { posix, resolve, win32 } from 'node:path';
import { examplesOf, secretsToWithhold } from '../../activities/compile/extend/base-pack.ts';
import { packName } from '../../activities/library/indexes.ts';
import { readRevision } from '../../activities/library/revisions.ts';
import type { Spool } from '../../activities/record/spool.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { CallContext, Handlers, RequestOf } from '../../artifacts-schema/operations/operation.ts';
import type { recordOperations } from '../../artifacts-schema/operations/record.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { teachOperations } from '../../artifacts-schema/operations/teach.ts';
import { newWorkflowId } from '../../artifacts-schema/workflow-id.ts';
import { type AgentConnection, keepLease } from '../../targets/client/connect-agent.ts';
import { pathOnWindows } from '../../targets/client/windows-host.ts';
import { ConnectionLost } from '../../targets/wire/calls.ts';
import type { Stack } from '../stack/stack.ts';
import { gatherSecrets } from './secrets.ts';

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
          if (event.kind === 'ready') emit({ timeMs: event.timeMs });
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

export function teachService(
  stack: Stack,
  caller: Caller,
): Pick<Handlers<typeof teachOperations>, 'recordTrace' | 'catchUpRecording'> {
  const { store, work } = stack;
  return {
    catchUpRecording: async ({ target }) =>
      (await stack.desktops.agent(target, caller)).call('catchUpRecording', {}),
    async recordTrace(
      {
        name: given,
        target,
        instruction,
        parameters,
        optional,
        extension,
        secretNames: declared,
        ...request
      },
      context,
    ) {
      const name = packName(given);
      const watch = request.watch.map((path) => watchedPath(path, target, caller));
      const base = extension && (await readRevision(store, name)).pack;
      const secretNames = [...new Set([...declared, ...(base ? secretsToWithhold(base) : [])])];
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
          extension,
          secrets: secretNames,
        });
        const record = () =>
          recordInto(
            spool,
            agent,
            { ...request, watch, parameters: { ...(base && examplesOf(base)), ...parameters }, secrets },
            context,
          );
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
  };
}
