import type { ChildProcess } from 'node:child_process';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Call, ReplyOf } from '../../artifacts-schema/operations/operation.ts';
import type { ServiceOperations } from '../../artifacts-schema/operations/services.ts';
import type { greetingOperations } from '../../artifacts-schema/operations/stack.ts';
import { connect, ConnectionLost } from '../../targets/wire/calls.ts';
import { stackEnvironment, thisCaller } from '../environment.ts';
import type { Home } from '../home.ts';
import { builtAt, nodeArguments } from '../installation.ts';
import { describeSetUp, readSettings } from '../settings.ts';
import { holderOf } from '../stack/locks.ts';
import { startFailure, takenDown } from '../stack/notes.ts';
import { logFile, poll, spawnDetached } from '../stack/processes.ts';
import { dial } from '../stack/socket.ts';

type Session = ReplyOf<typeof greetingOperations.hello> & {
  call: Call<ServiceOperations & typeof greetingOperations>;
  close: () => void;
};

/** Calling again would start the stack that a person has just stopped. */
export class StackStopped extends Error {
  override readonly name = 'StackStopped';
}

const startMs = 90_000;
let answeredBefore = false;

function unlessLost(error: unknown): undefined {
  if (error instanceof ConnectionLost) return undefined;
  throw error;
}

/** Nothing when the stack is down. */
export async function joinStack(home: Home): Promise<Session | undefined> {
  const socket = await dial(home);
  if (!socket) return undefined;
  const { call } = connect<ServiceOperations & typeof greetingOperations>(
    { input: socket, output: socket },
    'the worker',
  );
  const greeting = await call('hello', thisCaller()).catch(unlessLost);
  return greeting && { ...greeting, call, close: () => socket.destroy() };
}

/** An older worker that has work in hand is used as it is, and a later command replaces it. */
async function joinUnlessOutdated(home: Home): Promise<Session | undefined> {
  const session = await joinStack(home);
  if (!session || session.builtAt >= builtAt()) return session;
  if ((await session.call('retire', {}).catch(unlessLost))?.retiring === false) return session;
  session.close();
  return undefined;
}

/** Any number of commands may do this at once: a supervisor that finds another leaves again. */
async function startAndJoin(home: Home): Promise<Session> {
  const log = logFile(home, 'worker');
  let supervisor: ChildProcess | undefined;
  await startFailure.clear(home);
  const session = await poll(startMs, async () => {
    const joined = await joinUnlessOutdated(home);
    if (joined) return joined;
    const crashed = supervisor?.exitCode;
    const failure = await startFailure.read(home);
    // A command that has already been answered may have work in flight, and waits for the fault to pass.
    if (failure && !answeredBefore) throw new UsageError(failure);
    if (crashed) throw new Error(`The worker did not start. See ${log}.`);
    const starting = supervisor?.exitCode === null && !supervisor.signalCode;
    if (starting || holderOf(home, 'supervisor') || holderOf(home, 'worker')) return undefined;
    const env = { ...stackEnvironment(), REPRISE_HOME: home.root };
    supervisor = spawnDetached(process.execPath, nodeArguments('supervisor.mjs'), env, log);
    return undefined;
  });
  if (!session) throw new Error(`The worker does not answer. See ${log}, and try "reprise down".`);
  return session;
}

/**
 * Asks the worker, and starts the stack first if it is down. Each call has a connection of its own, so after a
 * `ConnectionLost` the next one waits for the new worker.
 */
export const callStack: Call<ServiceOperations> = async (name, request, options) => {
  const settings = readSettings();
  const session = (await joinUnlessOutdated(settings.home)) ?? (await startAndJoin(settings.home));
  try {
    const wanted = describeSetUp(settings);
    if (session.setUp !== wanted) {
      throw new UsageError(
        `The running stack uses ${session.setUp}, but this shell asks for ${wanted}. Run "reprise down" first.`,
      );
    }
    answeredBefore = true;
    return await (session.call as Call<ServiceOperations>)(name, request, options);
  } catch (error) {
    if (!(error instanceof ConnectionLost) || (await takenDown.read(settings.home)) === undefined)
      throw error;
    throw new StackStopped(
      'The stack was stopped with "reprise down". Unfinished work goes on when it is next up.',
    );
  } finally {
    session.close();
  }
};

/** For a call that is safe to repeat: the work outlives a worker, and so should whoever waits for it. */
export async function askUntilAnswered<T>(ask: () => Promise<T>, onLost?: () => void): Promise<T> {
  for (;;) {
    try {
      return await ask();
    } catch (error) {
      if (!(error instanceof ConnectionLost)) throw error;
      onLost?.();
    }
  }
}

/** For what is asked again and again, and must not bring back a stack that a person has stopped. */
export async function ifStackIsUp<T>(ask: (call: Session['call']) => Promise<T>): Promise<T | undefined> {
  const session = await joinStack(readSettings().home);
  return session && ask(session.call).catch(unlessLost).finally(session.close);
}

export { ConnectionLost };
