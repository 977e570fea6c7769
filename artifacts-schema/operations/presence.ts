import { z } from 'zod';
import { Point } from '../geometry.ts';
import { Interruption } from '../interruption.ts';
import { Pause, Sharing } from '../presence.ts';
import { Monitor } from '../screen.ts';
import type { Operations } from './operation.ts';

export const defaultLeaseMs = 10_000;

/** The caller's own choice, and the same for a whole run or batch: a stop is remembered under it. */
const lease = z.string().min(1).max(256);
const nothing = z.strictObject({});
const interrupted = z.strictObject({ status: z.literal('interrupted'), interruption: Interruption });
const clear = z.strictObject({ status: z.literal('clear') });

export const presenceOperations = {
  /**
   * Takes the desktop, and watches for a person until `release`. Safe to repeat. A paused desktop is acquired
   * too, so that the stop key works; its steps answer `paused`.
   */
  acquire: {
    request: Sharing.extend({ lease, lapseMs: z.int().positive().max(600_000).optional() }),
    reply: z.discriminatedUnion('status', [
      z.strictObject({ status: z.literal('acquired') }),
      /** Another lease has the desktop. Ask again later. */
      z.strictObject({ status: z.literal('busy'), message: z.string() }),
      /** The `exclusive` policy found a person at work. */
      z.strictObject({ status: z.literal('refused'), message: z.string() }),
    ]),
  },
  /** Puts off the lapse, and says what a step would meet now. After `unleased`, acquire again. */
  renew: { request: z.strictObject({ lease }), reply: z.discriminatedUnion('status', [clear, interrupted]) },
  release: { request: z.strictObject({ lease }), reply: nothing },
  /** Waits out a pause and any obstacle. A stop, a lapse or cancelling the call ends the wait. */
  waitUntilClear: {
    request: z.strictObject({ lease }),
    reply: z.discriminatedUnion('status', [clear, interrupted]),
  },
  /** This and the next four work through any agent on the desktop, and need no lease. */
  pauseState: { request: nothing, reply: z.strictObject({ pause: Pause.optional() }) },
  /** Pauses the desktop as a person's input would, if that lease is driving it. */
  pause: { request: z.strictObject({ lease }), reply: z.strictObject({ paused: z.boolean() }) },
  /** Ends the pause with this id, and no other. */
  resume: { request: z.strictObject({ pause: z.string() }), reply: z.strictObject({ resumed: z.boolean() }) },
  /** Stops that lease for good; by default, the last to have acquired the desktop and not released it. */
  stop: {
    request: z.strictObject({ lease: lease.optional() }),
    reply: z.strictObject({ stopped: z.boolean() }),
  },
  /** Moves the run that is driving to another monitor. */
  selectMonitor: { request: z.strictObject({ monitor: z.string() }), reply: Monitor },
  /** The smallest guarded action, by which a connection is timed. */
  movePointer: {
    request: z.strictObject({ lease, to: Point }),
    reply: z.discriminatedUnion('status', [clear, interrupted]),
  },
} satisfies Operations;
