import type { ReplyOf } from '../../artifacts-schema/operations/operation.ts';
import type { presenceOperations } from '../../artifacts-schema/operations/presence.ts';
import type { Undo } from '../desktop.ts';
import { leaseId } from './desktop-state.ts';
import { driveUnder } from './guarded-hands.ts';
import { Interrupted } from './hands.ts';
import { releaseLeftovers } from './held-input.ts';
import { idleForMs, isIdle } from './idle.ts';
import { inOrder } from '../../artifacts-schema/in-order.ts';
import { Lease, type Surroundings, type Terms } from './lease.ts';

type Answer = ReplyOf<typeof presenceOperations.acquire>;

const busy: Answer = { status: 'busy', message: 'Another run is driving this desktop.' };
const inUse: Answer = {
  status: 'refused',
  message:
    'Someone is using this desktop, and the exclusive policy starts only on an idle one. ' +
    `Leave it alone for ${idleForMs / 1000} seconds, or choose another policy.`,
};

/** Grants the desktop to one lease at a time. */
export class Lessor {
  readonly #surroundings: Surroundings;
  /** A lapsed lease stays here, listening, so that the stop key works while its run is cut off. */
  #latest: { lease: Lease; stopListening: Undo } | undefined;
  readonly #inTurn = inOrder();

  constructor(surroundings: Surroundings) {
    this.#surroundings = surroundings;
  }

  get current(): Lease | undefined {
    return this.#latest?.lease.ended ? undefined : this.#latest?.lease;
  }

  /** Lapsed or not. */
  find(token: string): Lease | undefined {
    return this.#latest?.lease.token === token ? this.#latest.lease : undefined;
  }

  acquire(terms: Terms, signal: AbortSignal): Promise<Answer> {
    return this.#inTurn(async () => {
      const { current } = this;
      if (current && current.token !== terms.lease) return busy;
      current?.renew();
      return current ? { status: 'acquired' } : this.#grant(terms, signal);
    });
  }

  release(token: string): Promise<void> {
    return this.#inTurn(async () => {
      if (this.find(token)) await this.#dismiss();
      this.#surroundings.state.forget(leaseId(token));
    });
  }

  close(): Promise<void> {
    return this.#inTurn(() => this.#dismiss());
  }

  async #grant(terms: Terms, signal: AbortSignal): Promise<Answer> {
    const { desktop, state, folder } = this.#surroundings;
    await this.#latest?.lease.end();
    const unclaim = await desktop.claim();
    if (!unclaim) return busy;
    let lease: Lease | undefined;
    try {
      await releaseLeftovers(desktop, folder);
      const starting = state.driver() !== leaseId(terms.lease);
      if (starting && terms.policy === 'exclusive' && !(await isIdle(desktop, signal))) {
        unclaim();
        return inUse;
      }
      lease = new Lease(this.#surroundings, terms, unclaim);
      await this.#install(lease, signal);
      return { status: 'acquired' };
    } catch (error) {
      if (lease) await lease.end();
      else unclaim();
      throw error;
    }
  }

  async #install(lease: Lease, signal: AbortSignal): Promise<void> {
    const { desktop, state } = this.#surroundings;
    await lease.territory.refresh();
    const stopListening = await desktop.onPersonInput(lease.watch.notice);
    this.#latest?.stopListening();
    this.#latest = { lease, stopListening };
    state.setDriver(leaseId(lease.token));
    try {
      await driveUnder(lease, signal, async () => {});
    } catch (error) {
      // The first step meets the same interruption, and reports it.
      if (!(error instanceof Interrupted)) throw error;
    }
    lease.renew();
  }

  async #dismiss(): Promise<void> {
    await this.#latest?.lease.end();
    this.#latest?.stopListening();
    this.#latest = undefined;
  }
}
