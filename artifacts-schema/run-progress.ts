import type { Hash } from './artifact.ts';
import type { AuditHead } from './audit.ts';
import type { Outcome } from './outcome.ts';

// Everything here goes into a workflow's history, so it holds no value, path, screen text or pixel.

/** The workflow's id names its request in the store. With `first`, one activity finds the start and takes that step. */
export type RunInput = { desktopQueue: string; first?: Exit };

/** A step that leaves the state which the run has reached. */
export type Exit = { step: string; visit: number; summary: string };

/** `evidence` is the log's entry for the latest step. */
export type Progress = { log?: Hash; evidence?: Hash; audit?: AuditHead } & (
  | { status: 'ready'; exits: Exit[] }
  /** A routine has cleared the way, or the work was lost, and the start has yet to be found. */
  | { status: 'starting' }
  /** No step is left to take, and what the steps did has yet to be checked. */
  | { status: 'walked' }
  /** A guard has failed or a goal is next, and the run has a model to ask. */
  | { status: 'planning'; summary: string }
  | { status: 'paused'; pause: string }
  | { status: 'ended'; result?: RunResult }
);

/** What only the workflow knows about why a run ended. */
export type Ending = 'finished' | 'canceled' | 'broken';

export type RunResult = { outcome: Outcome; receipt: Hash };

/** Takes the id of the pause to end. */
export const resumeSignalName = 'resume';

/** How long a workflow task that died with its worker holds the work up. Temporal's default is ten seconds. */
export const workflowTaskTimeout = '2s';
