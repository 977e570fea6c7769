import type { Hash } from '../../artifacts-schema/artifact.ts';
import type { RunContext } from '../../artifacts-schema/operations/steps.ts';
import type { Desktop } from '../desktop.ts';
import type { Pixels } from '../perception/pixels.ts';
import type { Hands } from '../presence/hands.ts';
import type { Journal } from './journal.ts';

/** All that is needed to look at the screen on a run's behalf. */
export type Watch = Pick<RunContext, 'windows' | 'values' | 'secrets' | 'signs' | 'hasModel'> & {
  desktop: Desktop;
  journal: Journal;
  signal: AbortSignal;
  picture(hash: Hash): Promise<Pixels>;
};

/** The same, with the means to act. */
export type Session = Watch & { hands: Hands };

export const defaultTimeoutMs = 10_000;

/** An application that has been given input may be busy with it for much longer than a control takes to show. */
export const longestStallMs = 30_000;
