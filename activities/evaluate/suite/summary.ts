import { group, mean, rollup } from 'd3-array';
import type { EpisodeRow } from '../../../artifacts-schema/episode.ts';
import { type CaseSummary, SuiteSummary } from '../../../artifacts-schema/suite.ts';
import { getArtifact, type Store } from '../../store/store.ts';
import type { Evaluation } from '../evaluations.ts';
import { countVerdicts } from '../scoreboard.ts';

const meanOf = (rows: EpisodeRow[], figure: (row: EpisodeRow) => number | undefined) =>
  mean(rows, figure) ?? null;
const percent = (rate: number) => `${Math.round(rate * 100)}%`;

/** A run's own outcome, unless the evaluator, which knows better, disagrees with it. */
export function outcomeOf({ result }: EpisodeRow): string {
  if (!result) return 'not_run';
  const { verdict, play } = result;
  if (verdict === 'infrastructure') return 'reset_or_runner_failed';
  if (verdict !== 'failed') return verdict === 'passed' ? 'verified' : 'completed_unverified';
  if (play?.claim === 'done') return 'silent_wrong';
  return play?.run?.outcome === 'reconciliation_required' ? play.run.outcome : 'failed_execution';
}

function figuresOf(rows: EpisodeRow[]): Omit<CaseSummary, 'case_id'> {
  const counts = countVerdicts(rows.map(({ result }) => result?.verdict));
  const { passed, failed, unverified } = counts;
  const tried = passed + failed + unverified;
  return {
    counts,
    verified_rate: tried > 0 ? passed / tried : null,
    completion_rate: tried > 0 ? (passed + unverified) / tried : null,
    mean_elapsed_ms: meanOf(rows, ({ result }) => result?.durationMs),
  };
}

function regressionOf(now: CaseSummary, before: CaseSummary): string | undefined {
  if (now.verified_rate === null) {
    const wasMeasured = now.counts.infrastructure > 0 && before.verified_rate !== null;
    return wasMeasured
      ? 'It had results before, and now every attempt is lost to infrastructure.'
      : undefined;
  }
  for (const [key, words] of [
    ['verified_rate', 'Verified'],
    ['completion_rate', 'Completed'],
  ] as const) {
    const [was, is] = [before[key], now[key]];
    if (was !== null && is !== null && is < was)
      return `${words} fell from ${percent(was)} to ${percent(is)}.`;
  }
  return undefined;
}

export function compare(cases: CaseSummary[], previous?: Pick<SuiteSummary, 'cases' | 'carried_over'>) {
  const earlier = new Map(
    [...(previous?.cases ?? []), ...(previous?.carried_over ?? [])].map((each) => [each.case_id, each]),
  );
  const regressions = cases.flatMap((now) => {
    const before = earlier.get(now.case_id);
    const message = before && regressionOf(now, before);
    return message ? { case_id: now.case_id, message } : [];
  });
  const unmeasured = cases.filter(({ verified_rate }) => verified_rate === null);
  return { regressions, carried_over: unmeasured.flatMap(({ case_id }) => earlier.get(case_id) ?? []) };
}

export async function summarise(
  store: Store,
  { id, plan, state }: Evaluation,
  rows: EpisodeRow[],
): Promise<SuiteSummary> {
  const hash = plan.suite?.previous;
  const previous = hash ? await getArtifact(store, SuiteSummary, hash) : undefined;
  const cases = Array.from(
    group(rows, (row) => row.case),
    ([case_id, own]) => ({ case_id, ...figuresOf(own) }),
  );
  const whole = figuresOf(rows);
  const costs = rows.flatMap(({ result }) => (result?.play ? [result.play.costUsd] : []));
  return {
    format: 'reprise.suite-summary',
    version: 1,
    ...{ suite_id: plan.name, evaluation_id: id, status: state.status, started_at: state.createdAt },
    total_attempts: rows.length,
    verified_attempts: whole.counts.passed,
    completed_attempts: whole.counts.passed + whole.counts.unverified,
    ...whole,
    outcomes: Object.fromEntries(rollup(rows, ({ length }) => length, outcomeOf)),
    mean_planning_ms: meanOf(rows, ({ result }) => result?.play?.modelMs),
    mean_model_turns: meanOf(rows, ({ result }) => result?.play?.modelCalls),
    mean_executed_actions: meanOf(rows, ({ result }) => result?.play?.actions),
    cost_usd: costs.includes(undefined) ? null : state.spentUsd,
    cases,
    previous_id: previous?.evaluation_id ?? null,
    ...compare(cases, previous),
  };
}
