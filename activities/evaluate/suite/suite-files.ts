import { group } from 'd3-array';
import junit, { type Builder } from 'junit-report-builder';
import type { EpisodeRow } from '../../../artifacts-schema/episode.ts';
import type { SuiteSummary } from '../../../artifacts-schema/suite.ts';
import { outcomeOf } from './summary.ts';

// XML cannot hold these even as references, and a program's output may.
const xmlText = (text: string) => text.replace(/(?![\t\n])[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, '\uFFFD');

function attemptOf(row: EpisodeRow) {
  const { result } = row;
  const { play } = result ?? {};
  return {
    ...{ attempt: row.number, case_id: row.case, repetition: row.repetition, outcome: outcomeOf(row) },
    ...{ verdict: result?.verdict, verified: result?.verdict === 'passed', score: result?.score ?? null },
    ...{
      scored_by: result?.scoredBy,
      reason: result?.reason,
      failure: result?.failure,
      reset: result?.reset,
    },
    ...{ target: result?.target, started_at: result?.startedAt, elapsed_ms: result?.durationMs },
    ...{ phases: result?.phases, task_complete: play?.claim === 'done', run_id: play?.run?.runId },
    ...{
      executed_actions: play ? play.actions : 0,
      model_turns: play?.modelCalls,
      planning_ms: play?.modelMs,
    },
    ...{ cost_usd: play?.costUsd, redone: row.redone },
  };
}

/** A failed task is a `failure`, and an attempt that was lost to infrastructure an `error`. */
function junitOf({ suite_id: name, started_at, regressions }: SuiteSummary, rows: EpisodeRow[]): string {
  // The package's types describe its ES module, and Node loads its CommonJS one.
  const builder = (junit as unknown as Builder).newBuilder();
  const seconds = rows.reduce((sum, { result }) => sum + (result?.durationMs ?? 0), 0) / 1000;
  const suite = builder.testSuite().name(name).timestamp(started_at).time(seconds);
  for (const { case_id, message } of regressions) suite.property(xmlText(`regression.${case_id}`), message);
  for (const row of [...group(rows, (each) => each.case).values()].flat()) {
    const test = suite
      .testCase()
      .className(xmlText(`${name}.${row.case}`))
      .name(xmlText(`${row.case} #${row.repetition}`));
    if (!row.result) test.skipped();
    const { verdict, reason = '', durationMs = 0, failure } = row.result ?? {};
    test.time(durationMs / 1000);
    if (verdict === 'failed') test.failure(xmlText(reason), outcomeOf(row));
    if (failure) test.error(xmlText(reason), failure.phase);
  }
  return builder.build();
}

export const suiteFiles = (summary: SuiteSummary, rows: EpisodeRow[]): Record<string, string> => ({
  'attempts.jsonl': rows.map((row) => `${JSON.stringify(attemptOf(row))}\n`).join(''),
  'summary.json': `${JSON.stringify(summary, null, 2)}\n`,
  'junit.xml': junitOf(summary, rows),
});
