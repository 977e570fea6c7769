import type { ActivityOptions, LocalActivityOptions } from '@temporalio/workflow';

// A lost worker or store is waited for, so attempts are not limited. Faults are counted in the run's log.
const untilItIsBack = { initialInterval: '100ms', maximumInterval: '1s' } as const;

/** Safe to retry: the run's log and the agent's journal turn a repeat into a look at what happened. */
export const journaled = {
  // These wait for a turn, a machine or a person. The heartbeat notices a dead worker.
  startToCloseTimeout: '365 days',
  heartbeatTimeout: '2s',
  cancellationType: 'WAIT_CANCELLATION_COMPLETED',
  retry: untilItIsBack,
} satisfies ActivityOptions;

/** Nothing depends on it, so a desktop that has gone must not keep the workflow open. */
export const tidying = {
  scheduleToCloseTimeout: '10s',
  heartbeatTimeout: '2s',
  retry: untilItIsBack,
} satisfies ActivityOptions;

/** Touches only the store, where a repeat finds its own work done. */
export const bookkeeping = {
  startToCloseTimeout: '1 minute',
  retry: untilItIsBack,
} satisfies LocalActivityOptions;

/** A retry may cost a whole episode, so a worker that is only busy must not be taken for dead. */
export const unrepeatable = { ...journaled, heartbeatTimeout: '10s' } satisfies ActivityOptions;

/** The call keeps its own deadlines, and its kind of failure says whether and when to try again. */
export const modelCall = {
  startToCloseTimeout: '2 hours',
  heartbeatTimeout: '30s',
  cancellationType: 'WAIT_CANCELLATION_COMPLETED',
  retry: { maximumAttempts: 4, initialInterval: '1s' },
} satisfies ActivityOptions;
