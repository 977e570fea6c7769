import { readEpisode, readResult, readRows, scheduled } from '../../activities/evaluate/episodes.ts';
import { Evaluations, progressOf } from '../../activities/evaluate/evaluations.ts';
import { SpecFile } from '../../activities/evaluate/spec-file.ts';
import { summarise } from '../../activities/evaluate/suite/summary.ts';
import type { EpisodeResult, EpisodeRow, EpisodeSpec } from '../../artifacts-schema/episode.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { EvaluationKind, EvaluationProgress } from '../../artifacts-schema/evaluation.ts';
import { SuiteFile, type SuiteSummary } from '../../artifacts-schema/suite.ts';
import { openStore } from '../open-store.ts';
import { readSettings } from '../settings.ts';

// These use the store directly, so they work with the stack down.

const open = async () => new Evaluations(await openStore(readSettings()));

/** Newest first. */
export async function listEvaluations(kind?: EvaluationKind): Promise<EvaluationProgress[]> {
  const all = await (await open()).states();
  return all.map(progressOf).filter((listed) => kind === undefined || listed.kind === kind);
}

export async function showEvaluation(id: string): Promise<EvaluationProgress & { episodes: EpisodeRow[] }> {
  const evaluations = await open();
  const evaluation = await evaluations.read(id);
  return { ...progressOf(evaluation), episodes: await readRows(evaluations.store, evaluation) };
}

export type ShownEpisode = { spec: EpisodeSpec; result?: EpisodeResult; superseded: EpisodeResult[] };

export async function showEpisode(id: string, number: number): Promise<ShownEpisode> {
  const evaluations = await open();
  const { store } = evaluations;
  const evaluation = await evaluations.read(id);
  const { spec } = scheduled(evaluation.plan, number) ?? {};
  if (!spec) throw new UsageError(`${id} has no episode ${number}.`);
  const { result, superseded } = await readEpisode(store, evaluation.id, number);
  return {
    spec,
    result: result ? await readResult(store, result) : undefined,
    superseded: await Promise.all(superseded.map((hash) => readResult(store, hash))),
  };
}

const reasonsShown = 10;

/** Refuses a malformed file without starting the stack, and gives the suite's id. */
export const checkSuiteFile = async (path: string): Promise<string> =>
  (await SpecFile.read(path, SuiteFile)).content.id;

/** `reasons` are those of the first attempts that did not succeed. */
export async function suiteResults(id: string): Promise<{ summary: SuiteSummary; reasons: string[] }> {
  const evaluations = await open();
  const evaluation = await evaluations.read(id);
  const rows = await readRows(evaluations.store, evaluation);
  const reasons = rows.flatMap(({ case: name, repetition, result }) =>
    result?.verdict === 'failed' || result?.failure ? `${name} #${repetition}: ${result.reason}` : [],
  );
  return {
    summary: await summarise(evaluations.store, evaluation, rows),
    reasons: reasons.slice(0, reasonsShown),
  };
}
