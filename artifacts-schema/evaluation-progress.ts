// Everything here goes into a workflow's history, so it holds no value, path, screen text or pixel.

/** The next episodes that have no result, by number. */
export type Page = { id: string; homeQueue: string; lanes: number; due: number[]; pauseAfter?: number };

export type EpisodeInput = { evaluation: string; number: number; lane: number; homeQueue: string };

/** The episode was not started, or not counted. The store says why. */
export type Hold = 'changed' | 'capped' | 'stopped';

export type EpisodeEnd = { status: 'counted'; infrastructure: boolean } | { status: 'held'; hold: Hold };

export type EpisodeTurn =
  | EpisodeEnd
  | { status: 'run'; runId: string; desktopQueue: string; timeoutMs: number }
  | { status: 'command' }
  /** The attempt was cut short, and another begins at the reset. */
  | { status: 'again' };

export type EvaluationEnding = 'finished' | 'stopped' | 'capped';

export const pauseSignalName = 'pause';

export const episodeId = (evaluation: string, number: number): string => `${evaluation}-e${number}`;
