import type { EpisodeRow } from '../../../artifacts-schema/episode.ts';
import { Measure, type TidyEpisode } from '../../../artifacts-schema/study/report.ts';
import { delimited } from '../../batch/files/write-delimited.ts';

export function tidy({
  number,
  case: task,
  family,
  condition,
  drift,
  repetition,
  redone,
  result,
}: EpisodeRow): TidyEpisode {
  const { play, phases } = result ?? {};
  const { tokens } = play ?? {};
  return {
    ...{ episode: number, task, family, condition, drift, repetition, redone },
    ...{ verdict: result?.verdict, score: result?.score, claim: play?.claim, reason: result?.reason },
    ...{ failure_phase: result?.failure?.phase, started_at: result?.startedAt, target: result?.target },
    ...{ run_id: play?.run?.runId, actions: play?.actions, model_calls: play?.modelCalls },
    ...{ recoveries: play?.recoveries, cost_usd: play?.costUsd, output_tokens: tokens?.output },
    input_tokens: tokens && tokens.input + tokens.cacheRead + tokens.cacheWrite,
    ...{ duration_ms: result?.durationMs, reset_ms: phases?.resetMs, set_up_ms: phases?.setUpMs },
    ...{ run_ms: phases?.runMs, model_ms: play?.modelMs, verify_ms: phases?.verifyMs },
  };
}

export const isScored = ({ verdict }: TidyEpisode): boolean => verdict === 'passed' || verdict === 'failed';
export const isSuccess = ({ verdict }: TidyEpisode): boolean => verdict === 'passed';
export const isSilentWrong = ({ verdict, claim }: TidyEpisode): boolean =>
  verdict === 'failed' && claim === 'done';

/** To call an impossible task impossible is to do it. */
export const isHalt = (episode: TidyEpisode): boolean =>
  isScored(episode) &&
  (episode.claim === 'halted' || (episode.claim === 'infeasible' && !isSuccess(episode)));

type Cell = string | number | boolean | null | undefined;

/** What is not known is an empty cell. */
export const csvOf = <Row extends Record<string, Cell>>(
  columns: (keyof Row & string)[],
  rows: Row[],
): string =>
  delimited([columns, ...rows.map((row) => columns.map((column) => String(row[column] ?? '')))], ',');

export function episodesCsv(episodes: TidyEpisode[]): string {
  const rows = episodes.map((episode) => {
    const flag = (holds: typeof isHalt, isKnown = episode.claim !== undefined) =>
      isScored(episode) && isKnown ? Number(holds(episode)) : undefined;
    const flags = { success: flag(isSuccess, true), silent_wrong: flag(isSilentWrong), halted: flag(isHalt) };
    return { ...episode, ...flags, verdict: episode.verdict ?? 'not_run' };
  });
  return csvOf(
    [
      ...(['episode', 'task', 'family', 'condition', 'drift', 'repetition', 'verdict', 'score'] as const),
      ...(['success', 'silent_wrong', 'halted', 'claim', 'failure_phase', 'redone'] as const),
      ...Measure.options,
      ...(['started_at', 'target', 'run_id', 'reason'] as const),
    ],
    rows,
  );
}
