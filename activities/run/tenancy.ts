import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import type { ReplyOf } from '../../artifacts-schema/operations/operation.ts';
import type { presenceOperations } from '../../artifacts-schema/operations/presence.ts';
import type { RunRequest } from '../../artifacts-schema/run.ts';
import { type AgentConnection, keepLease } from '../../targets/client/connect-agent.ts';
import { closing } from './turn.ts';

// Most runs have given the lease back by then, and never need watching.
const watchAfterMs = 2000;

type Held = { agent: AgentConnection; holder: string; dropped: AbortController };
type Answer = ReplyOf<typeof presenceOperations.acquire>;

/** Keeps a desktop's lease for the workflow whose turn it is, from one activity to the next. */
export class Tenancy {
  #held?: Held;

  async acquire(
    agent: AgentConnection,
    request: RunRequest,
    temporal: Client,
    signal: AbortSignal,
  ): Promise<Answer> {
    const { holder, sharing } = request;
    if (this.#held?.agent === agent && this.#held.holder === holder) return { status: 'acquired' };
    if (this.#held?.holder === holder) this.drop();
    else if (this.#held) await this.release(this.#held.holder);
    const answer = await agent.call('acquire', { ...sharing, lease: holder }, { signal });
    if (answer.status === 'acquired') this.#keep({ agent, holder, dropped: new AbortController() }, temporal);
    return answer;
  }

  /** Tidies up after a run that has its receipt. An agent that has gone keeps a few lines of journal. */
  async leave(runId: string): Promise<void> {
    await Promise.all([
      this.#held?.agent.call('forget', { run: runId }).catch(() => {}),
      this.release(runId),
    ]);
  }

  /** Forgets a lease that the agent no longer honours. */
  drop(): void {
    this.#held?.dropped.abort();
    this.#held = undefined;
  }

  async release(holder: string): Promise<void> {
    const held = this.#held;
    if (held?.holder !== holder) return;
    this.drop();
    // A lease that cannot be given back has gone with its agent.
    await held.agent.call('release', { lease: holder }).catch(() => {});
  }

  #keep(held: Held, temporal: Client): void {
    this.#held = held;
    held.dropped.signal.addEventListener('abort', keepLease(held.agent, held.holder));
    void this.#releaseIfTerminated(held, temporal);
  }

  async #releaseIfTerminated({ holder, dropped: { signal } }: Held, temporal: Client): Promise<void> {
    while (!signal.aborted) {
      try {
        await delay(watchAfterMs, undefined, { signal, ref: false });
        await closing(temporal, holder, signal);
        await this.release(holder);
      } catch {
        // Either the lease was given back, which ends the loop, or Temporal is away for now.
      }
    }
  }
}
