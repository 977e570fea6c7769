import type { Point } from '../../artifacts-schema/geometry.ts';
import type { Button, Key } from '../../artifacts-schema/input.ts';
import type { Interruption } from '../../artifacts-schema/interruption.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';

export class Interrupted extends Error {
  readonly interruption: Interruption;

  constructor(interruption: Interruption) {
    super(interruption.kind === 'obstacle' ? interruption.obstacle.message : interruption.message);
    this.interruption = interruption;
  }
}

/** Input that is forbidden outright, as under the `observe` policy. Nothing was sent, and waiting will not help. */
export class Refused extends Error {}

/** The only way to send input. Before each elementary event it checks the lease, the stop key and the person. */
export interface Hands {
  /** Aborts with an `Interrupted` as its reason, so that waits end at once too. */
  readonly signal: AbortSignal;
  /** Throws what an event aimed at `window`, and at `point` if given, would throw, obstacles included. */
  ready(window: WindowInfo, point?: Point): Promise<void>;
  move(to: Point): Promise<void>;
  button(button: Button, down: boolean): Promise<void>;
  wheel(notches: Point): Promise<void>;
  key(key: Key, down: boolean): Promise<void>;
  type(text: string, beforeKey: () => Promise<void>): Promise<void>;
  activate(window: WindowInfo): Promise<void>;
}

/** Lends the hands to `work`, and releases whatever is still held when it ends. It throws `Interrupted`. */
export type Drive = <T>(lease: string, signal: AbortSignal, work: (hands: Hands) => Promise<T>) => Promise<T>;
