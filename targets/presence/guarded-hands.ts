import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Point } from '../../artifacts-schema/geometry.ts';
import type { Button, Key } from '../../artifacts-schema/input.ts';
import { isWholeScreen, type WindowInfo } from '../../artifacts-schema/screen.ts';
import { type Hands, Interrupted, Refused } from './hands.ts';
import { type Lease, unleased } from './lease.ts';

class GuardedHands implements Hands {
  readonly signal: AbortSignal;
  readonly #lease: Lease;
  #aim: Point | undefined;
  #clicked = false;

  constructor(lease: Lease, signal: AbortSignal) {
    this.#lease = lease;
    this.signal = signal;
  }

  async ready(window: WindowInfo, point?: Point): Promise<void> {
    await this.#check();
    this.#lease.territory.requireWindow(window);
    if (point) await this.#approach(point);
    const found = await this.#lease.desktop.obstacle(window);
    // A shell holds a grab while its own menu is open, and input to the screen itself is meant for that.
    const obstacle = found?.kind === 'grabbed' && isWholeScreen(window) ? undefined : found;
    this.#lease.obstructed = obstacle && window;
    if (obstacle) throw new Interrupted({ kind: 'obstacle', obstacle });
    this.throwIfInterrupted();
  }

  async move(to: Point): Promise<void> {
    await this.#approach(to);
    await this.#check();
    this.#aim = to;
    this.#clicked = false;
    await this.#lease.desktop.input.move(to);
  }

  async button(button: Button, down: boolean): Promise<void> {
    const send = () => this.#lease.holds.button(button, down);
    await (down ? this.#atAim(send) : send());
    this.#clicked = true;
  }

  async wheel(notches: Point): Promise<void> {
    // One notch at a time, so that a long scroll can be interrupted.
    for (const axis of ['x', 'y'] as const) {
      for (let left = Math.abs(notches[axis]); left > 0; left--) {
        const notch = { x: 0, y: 0, [axis]: Math.sign(notches[axis]) * Math.min(left, 1) };
        await this.#atAim(() => this.#lease.desktop.input.wheel(notch));
      }
    }
  }

  async key(key: Key, down: boolean): Promise<void> {
    if (down) await this.#check();
    await this.#lease.holds.key(key, down);
  }

  async type(text: string, beforeKey: () => Promise<void>): Promise<void> {
    await this.#check();
    await this.#lease.desktop.input.type(text, async () => {
      await beforeKey();
      await this.#check();
    });
  }

  async activate(window: WindowInfo): Promise<void> {
    await this.#check();
    this.#lease.territory.requireWindow(window);
    await this.#lease.desktop.input.activate(window);
  }

  /** Left on our monitor, the pointer would pause the run at the person's next move. A hover keeps it. */
  async returnPointer(): Promise<void> {
    const { personsPointer, desktop } = this.#lease;
    if (!this.#clicked || !personsPointer || this.signal.aborted) return;
    await desktop.input.move(personsPointer);
  }

  throwIfInterrupted(): void {
    this.signal.throwIfAborted();
    const interruption = this.#lease.interruption();
    if (interruption) throw new Interrupted(interruption);
  }

  async #approach(point: Point): Promise<void> {
    this.#lease.territory.requirePoint(point);
    await this.#lease.signage.uncover(point);
  }

  /** Where the person may move the pointer too, it is put back with no wait between that and the press. */
  async #atAim(send: () => Promise<void>): Promise<void> {
    await this.#check();
    if (this.#lease.policy !== 'partition') return send();
    if (!this.#aim)
      throw new Refused('Under the partition policy, a step that uses the pointer needs a target.');
    await Promise.all([this.#lease.desktop.input.move(this.#aim), send()]);
  }

  async #check(): Promise<void> {
    const { policy, territory, watch } = this.#lease;
    if (policy === 'observe') {
      throw new Refused('The observe policy sends no input. Choose another policy to let the run act.');
    }
    if (policy === 'partition' && (await territory.focusHasLeft())) {
      watch.pause('The focus moved to a window on another monitor.');
    }
    // A backend that sends input synchronously would otherwise starve the reports of the person's.
    await nextTurn();
    this.throwIfInterrupted();
  }
}

/** Lends `work` the hands of a lease, and releases whatever is still held when it ends. */
export function driveUnder<T>(
  lease: Lease,
  caller: AbortSignal,
  work: (hands: Hands) => Promise<T>,
): Promise<T> {
  return lease.takeTurn(async (controller) => {
    const giveUp = () => controller.abort(new Interrupted(unleased('The caller gave up the call.')));
    if (caller.aborted) giveUp();
    caller.addEventListener('abort', giveUp);
    const hands = new GuardedHands(lease, controller.signal);
    try {
      hands.throwIfInterrupted();
      lease.renew();
      await lease.engage(hands.signal);
      hands.throwIfInterrupted();
      const result = await work(hands);
      await lease.holds.releaseAll();
      await hands.returnPointer();
      return result;
    } catch (error) {
      // A wait that was cut short throws an error of its own, which hides the reason.
      throw hands.signal.aborted ? hands.signal.reason : error;
    } finally {
      caller.removeEventListener('abort', giveUp);
      giveUp();
      await lease.holds.releaseAll();
    }
  });
}
