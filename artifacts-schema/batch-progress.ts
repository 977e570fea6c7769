import type { RunInput } from './run-progress.ts';

// These go into a workflow's history, so they hold no value, path or screen text.

/** The workflow's id names its plan in the store. */
export type BatchInput = {
  /** Served by the worker on the machine where the results file is. */
  homeQueue: string;
  lanes: Lane[];
  /** How many rows there are to enter, and how many of them have been handed out. */
  rows: number;
  next: number;
  pauseAfter: number;
};

/** One desktop, and how many rows have failed on it since the last that did not. */
export type Lane = { queue: string; failures: number };

export type RowTurn =
  | ({ status: 'due'; runId: string; number: number } & RunInput)
  | { status: 'succeeded' | 'failed' | 'stopped' };

export const describeCounts = (counts: Record<string, number>): string =>
  Object.entries(counts)
    .flatMap(([outcome, count]) => (count > 0 ? [`${count} ${outcome}`] : []))
    .join(', ') || 'no rows';
