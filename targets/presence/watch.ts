import { messageOf } from '../../artifacts-schema/errors.ts';
import type { InputEvent, Key } from '../../artifacts-schema/input.ts';
import type { Interruption } from '../../artifacts-schema/interruption.ts';
import type { Pause } from '../../artifacts-schema/presence.ts';
import type { Desktop } from '../desktop.ts';
import type { DesktopState } from './desktop-state.ts';
import { awaitHandsOff, deedOf, isRelease, withoutCharacters } from './person.ts';

// Long enough for the last auto-repeat of a key to have been reported.
const stillAtStartMs = 50;
// The hand that clicked Resume is still on the mouse.
const stillAfterPauseMs = 600;
const patienceMs = 5000;

export type WatchSetup = {
  desktop: Desktop;
  state: DesktopState;
  lease: string;
  stopKey: Key;
  /** Whether the policy lets this input pass. */
  tolerates: (event: InputEvent) => boolean;
  onInterruption: (interruption: Interruption) => void;
};

const pausedBy = ({ id, message, input }: Pause): Interruption => ({
  kind: 'paused',
  pause: id,
  message,
  input,
});

/** Turns what a person does during one lease into a pause or a stop. */
export class Watch {
  readonly #setup: WatchSetup;
  #armed = false;
  #stillMs = stillAtStartMs;
  #lastInputAt = -Infinity;
  #stopped: Interruption | undefined;

  constructor(setup: WatchSetup) {
    this.#setup = setup;
  }

  /** Whether a person's input would pause the run. No input is sent unless it would. */
  get armed(): boolean {
    return this.#armed;
  }

  readonly notice = (event: InputEvent): void => {
    if (event.kind === 'key' && event.down && event.key === this.#setup.stopKey) {
      return this.stop(`Someone pressed ${this.#setup.stopKey}.`);
    }
    if (this.#setup.tolerates(event)) return;
    this.#lastInputAt = performance.now();
    if (this.#armed && !isRelease(event)) this.pause(`Someone ${deedOf(event)}.`, [withoutCharacters(event)]);
  };

  /** Waits for the person to let go, and pauses if they do not. */
  async arm(signal: AbortSignal): Promise<void> {
    const wait = { stillMs: this.#stillMs, patienceMs, lastInputAt: () => this.#lastInputAt, signal };
    const hindrance = await awaitHandsOff(this.#setup.desktop, wait);
    if (hindrance) this.pause(hindrance);
    else this.#armed = !signal.aborted && !this.interruption();
  }

  /** From here on only the stop key counts. */
  disarm(): void {
    this.#armed = false;
  }

  /** Includes what other processes have recorded. */
  interruption(): Interruption | undefined {
    const { state, lease } = this.#setup;
    if (!this.#stopped && state.isStopped(lease)) this.stop('Someone stopped the run.');
    if (this.#stopped) return this.#stopped;
    const pause = state.pause();
    if (!pause) return undefined;
    this.#armed = false;
    this.#stillMs = stillAfterPauseMs;
    return pausedBy(pause);
  }

  pause(message: string, input: InputEvent[] = []): void {
    this.#armed = false;
    this.#stillMs = stillAfterPauseMs;
    try {
      this.#setup.onInterruption(pausedBy(this.#setup.state.beginPause(message, input)));
    } catch (error) {
      this.stop(`${message} The run was stopped, because a pause could not be recorded: ${messageOf(error)}`);
    }
  }

  stop(message: string): void {
    if (this.#stopped) return;
    this.#armed = false;
    this.#stopped = { kind: 'stopped', message };
    this.#setup.onInterruption(this.#stopped);
    try {
      this.#setup.state.stop(this.#setup.lease);
    } catch {
      // On a full disk the stop still holds for as long as this agent lives.
    }
  }
}
