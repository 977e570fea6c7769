import { posix, resolve, win32 } from 'node:path';
import { examplesOf, secretsToWithhold } from '../../activities/compile/extend/base-pack.ts';
import { packName } from '../../activities/library/indexes.ts';
import { readRevision } from '../../activities/library/revisions.ts';
import type { Spool } from '../../activities/record/spool.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type {
  CallContext,
  EventOf,
  Handlers,
  RequestOf,
} from '../../artifacts-schema/operations/operation.ts';
import type { recordOperations } from '../../artifacts-schema/operations/record.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { teachOperations } from '../../artifacts-schema/operations/teach.ts';
import type { AgentConnection } from '../../targets/client/connect-agent.ts';
import { pathOnWindows } from '../../targets/client/windows-host.ts';
import { ConnectionLost } from '../../targets/wire/calls.ts';
import { refuseHeldOutDesktop } from '../desktops/held-out.ts';
import type { Stack } from '../stack/stack.ts';
import { withLease } from './lease.ts';
import { gatherSecrets } from './secrets.ts';
import { TaskRecording } from './task-recording.ts';

function watchedPath(path: string, target: string, { directory }: Caller): string {
  if (/^(local|sandbox)/.test(target)) return resolve(directory, path);
  if (target.startsWith('windows')) return pathOnWindows(path, directory);
  if (posix.isAbsolute(path) || win32.isAbsolute(path)) return path;
  throw new UsageError(
    `--watch ${path} is relative, and ${target} is another machine. Give its full path there.`,
  );
}

async function recordInto(
  spool: Spool,
  agent: AgentConnection,
  request: RequestOf<typeof recordOperations.record>,
  { signal, emit }: CallContext<typeof teachOperations.recordTrace>,
  task?: TaskRecording,
) {
  const [failed, over] = [new AbortController(), new AbortController()];
  const fail = (error: unknown) => over.signal.aborted || failed.abort(error);
  function onEvent(event: EventOf<typeof recordOperations.record>): void {
    if (event.kind === 'ready') {
      emit({ timeMs: event.timeMs });
      task?.demonstrate(agent, request, over.signal).catch(fail);
    } else if (event.kind === 'asked')
      task?.judge(agent).then((refusal) => refusal && emit({ refusal }), fail);
    else if (!failed.signal.aborted) {
      // A pack would run a task's launch command outside its confinement.
      spool.add(
        event.events.filter(({ kind }) => !task || kind !== 'application'),
        event.blobs,
      );
    }
  }
  try {
    return await agent.call('record', request, {
      signal: AbortSignal.any([signal, failed.signal]),
      onEvent(event) {
        try {
          onEvent(event);
        } catch (error) {
          fail(error);
        }
      },
    });
  } catch (error) {
    if (error instanceof ConnectionLost) return { ending: 'interrupted' as const, changes: [] };
    throw error;
  } finally {
    over.abort();
    failed.signal.throwIfAborted();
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
        parameters: declaredValues,
        task: named,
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
      await refuseHeldOutDesktop(stack.home, target);
      const task = named && (await TaskRecording.open(stack, caller, target, named));
      const parameters = { ...task?.task.parameters, ...declaredValues };
      // What `postconfig` types is no part of the demonstration.
      const judged = task && { deaf: task.task.postconfig.length > 0 };
      const agent = await stack.desktops.agent(target, caller);
      await work.spools.sealAbandoned();
      return work.spools.using(async (spool) => {
        const { platform } = agent.hello;
        await spool.open({
          name,
          recordedAt: new Date().toISOString(),
          platform,
          instruction: instruction ?? task?.task.instruction,
          task: task?.stamp,
          parameters,
          optional,
          extension,
          secrets: secretNames,
        });
        const record = () =>
          recordInto(
            spool,
            agent,
            {
              ...request,
              watch,
              parameters: { ...(base && examplesOf(base)), ...parameters },
              secrets,
              judged,
              reads: [...(task?.reads ?? []), ...request.reads],
            },
            context,
            task,
          );
        const { ending, changes } = await withLease(agent, record).catch(async (error: unknown) => {
          // Half of what a script does is worth nothing.
          await (named?.scripted ? spool.discard() : spool.seal(store, { changes: [], interrupted: true }));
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
