import type { Point } from '../../artifacts-schema/geometry.ts';
import type { InputEvent } from '../../artifacts-schema/input.ts';
import type { Interruption } from '../../artifacts-schema/interruption.ts';
import type { Policy, Sharing } from '../../artifacts-schema/presence.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Desktop, Undo } from '../desktop.ts';
import { type DesktopState, leaseId } from './desktop-state.ts';
import { Interrupted } from './hands.ts';
import { Holds } from './held-input.ts';
import { Signage } from './signage.ts';
import { Territory } from './territory.ts';
import { Watch } from './watch.ts';

// Bounds how long a wait outlasts a stop from another process. Input is checked event by event.
const patrolMs = 50;

export type Surroundings = { desktop: Desktop; state: DesktopState; folder: string };
export type Terms = Sharing & { lease: string; lapseMs: number };

export const unleased = (message: string): Interruption => ({ kind: 'unleased', message });

/** One run's hold on the desktop, from a successful claim until it is released or lapses. */
export class Lease {
  readonly token: string;
  readonly policy: Policy;
  readonly desktop: Desktop;
  readonly holds: Holds;
  readonly territory: Territory;
  readonly signage: Signage;
  readonly watch: Watch;
  /** Where the person last had the pointer, on a monitor that is not ours. */
  personsPointer: Point | undefined;
  /** The window in front of which an obstacle was last met. */
  obstructed: WindowInfo | undefined;

  readonly #lapseMs: number;
  readonly #unclaim: Undo;
  readonly #patrol = setInterval(() => this.#look(), patrolMs);
  #renewedAt = performance.now();
  #turn: { controller: AbortController; over: Promise<unknown> } | undefined;
  #ending: Promise<void> | undefined;

  constructor({ desktop, state, folder }: Surroundings, terms: Terms, unclaim: Undo) {
    const id = leaseId(terms.lease);
    this.token = terms.lease;
    this.policy = terms.policy ?? 'detect-and-halt';
    this.desktop = desktop;
    this.#lapseMs = terms.lapseMs;
    this.#unclaim = unclaim;
    const monitor = terms.monitor ?? (this.policy === 'partition' ? 'primary' : undefined);
    this.territory = new Territory(desktop, () => state.selectedMonitor(id) ?? monitor);
    this.signage = new Signage(desktop, {
      onPause: () => this.watch.pause('Someone clicked Pause.'),
      onStop: () => this.watch.stop('Someone clicked Stop.'),
    });
    this.watch = new Watch({
      desktop,
      state,
      lease: id,
      stopKey: terms.stopKey ?? 'F9',
      tolerates: (event) => this.#tolerates(event),
      onInterruption: (interruption) => this.#interrupt(interruption),
    });
    this.holds = new Holds(desktop.input, folder);
  }

  get ended(): boolean {
    return this.#ending !== undefined;
  }

  renew(): void {
    this.#renewedAt = performance.now();
  }

  /** Why no input may be sent at this instant. */
  interruption(): Interruption | undefined {
    if (performance.now() - this.#renewedAt > this.#lapseMs) void this.end();
    const interruption = this.watch.interruption();
    if (interruption?.kind === 'stopped' || !this.ended) return interruption;
    return unleased('The lease on the desktop has lapsed.');
  }

  /** Runs `work` alone. A turn that is still going belongs to an attempt that was given up, and is ended first. */
  takeTurn<T>(work: (controller: AbortController) => Promise<T>): Promise<T> {
    const previous = this.#turn;
    previous?.controller.abort(new Interrupted(unleased('A later call has taken over the desktop.')));
    const controller = new AbortController();
    const result = Promise.resolve(previous?.over).then(() => work(controller));
    this.#turn = { controller, over: result.catch(() => {}) };
    return result;
  }

  /** Gets ready to send input: at the start, and again after each pause. */
  async engage(signal: AbortSignal): Promise<void> {
    await this.territory.refresh();
    if (this.policy === 'observe' || this.interruption()) return;
    if (!this.watch.armed) {
      await this.watch.arm(signal);
      await this.territory.acceptFocus();
    }
    if (this.watch.armed) await this.signage.raise();
  }

  end(): Promise<void> {
    this.#ending ??= this.#leave();
    return this.#ending;
  }

  async #leave(): Promise<void> {
    clearInterval(this.#patrol);
    this.watch.disarm();
    this.#interrupt(unleased('The lease on the desktop has ended.'));
    // Typing has yet to put the layout back, and the next holder must not start before it has.
    await this.#turn?.over;
    await this.holds.close();
    await this.signage.lower();
    this.#unclaim();
  }

  #look(): void {
    const interruption = this.interruption();
    if (interruption) this.#interrupt(interruption);
  }

  #interrupt(interruption: Interruption): void {
    this.#turn?.controller.abort(new Interrupted(interruption));
    void this.holds.releaseAll();
    if (interruption.kind === 'paused') this.signage.lowerSoon();
    else void this.signage.lower();
  }

  #tolerates(event: InputEvent): boolean {
    if (this.policy === 'observe') return true;
    if (this.policy !== 'partition' || event.kind === 'key') return false;
    // There is one pointer: moving it while we hold a button would carry our drag away.
    if (this.holds.dragging || this.territory.includes(event.at)) return false;
    this.personsPointer = event.at;
    return true;
  }
}
