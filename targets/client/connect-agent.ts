import type { AgentOperations } from '../../artifacts-schema/operations/agent.ts';
import type { Hello } from '../../artifacts-schema/operations/desktop.ts';
import type { Call } from '../../artifacts-schema/operations/operation.ts';
import { defaultLeaseMs } from '../../artifacts-schema/operations/presence.ts';
import { connect, ConnectionLost } from '../wire/calls.ts';
import { type Launched, launchLocal } from './launch.ts';
import type { Target } from './target.ts';
import { launchOnWindows } from './windows-host.ts';

export type AgentConnection = {
  /** Rejects with `ConnectionLost` when the agent has gone. */
  call: Call<AgentOperations>;
  closed: Promise<void>;
  hello: Hello;
  close: () => Promise<void>;
};

const greetingMs = 60_000;

export async function greet({ streams, peer, end, failure }: Launched): Promise<AgentConnection> {
  const { call, closed } = connect<AgentOperations>(streams, peer);
  const overdue = setTimeout(() => void end(), greetingMs);
  try {
    const hello = await call('hello', {});
    return { call, closed: closed.then(end), hello, close: end };
  } catch (error) {
    await end();
    throw error instanceof ConnectionLost ? failure() : error;
  } finally {
    clearTimeout(overdue);
  }
}

/** `env` is the calling shell's or, for a sandbox, the sandbox's. A target with no desktop is a `UsageError`. */
export async function connectAgent(target: Target, env: NodeJS.ProcessEnv): Promise<AgentConnection> {
  if (target.kind === 'ssh')
    return greet(await (await import('./ssh/launch-ssh.ts')).launchOverSsh(target, env));
  if (target.kind === 'arena')
    return greet(await (await import('./arena/launch-arena.ts')).launchInArena(target));
  if (target.kind === 'windows') return greet(await launchOnWindows(target, env));
  return greet(launchLocal(env));
}

/** Renews a lease until the returned function is called or the connection closes. */
export function keepLease({ call }: Pick<AgentConnection, 'call'>, lease: string): () => void {
  const stop = () => clearInterval(timer);
  const timer = setInterval(() => void call('renew', { lease }).catch(stop), defaultLeaseMs / 5).unref();
  return stop;
}
