import { group, sum } from 'd3-array';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import type { StudyManifest } from '../../../artifacts-schema/study/manifest.ts';
import type {
  ConditionReport,
  Slice,
  StudyReport,
  TidyEpisode,
} from '../../../artifacts-schema/study/report.ts';
import { countVerdicts } from '../scoreboard.ts';
import { contrastsOf, measuresOf, outcomesOf } from './figures.ts';
import { humanCostsIn, humanSecondsOf } from './human-costs.ts';

type ByCondition = Map<string, TidyEpisode[]>;

export type Findings = {
  heading: Pick<StudyReport, 'name' | 'title' | 'id' | 'status' | 'manifest' | 'spentUsd'>;
  episodes: TidyEpisode[];
  manifest?: StudyManifest;
  baseline?: string;
  caveats?: string[];
};

// Below this, Student's interval leans hard on differences being normal, which those of passes and failures are not.
const fewTasks = 10;

function conditionOf(id: string, episodes: TidyEpisode[], manifest?: StudyManifest): ConditionReport {
  const planned = manifest?.conditions.find((condition) => condition.id === id);
  return {
    ...{ id, ...planned, ...outcomesOf(episodes), measures: measuresOf(episodes) },
    tasks: new Set(episodes.map(({ task }) => task)).size,
    redone: sum(episodes, ({ redone }) => redone),
    humanSeconds: manifest && planned ? humanSecondsOf(manifest.tasks, id) : null,
    leakage:
      manifest?.gaps.some(({ code, conditions }) => code === 'leakage' && conditions.includes(id)) ?? false,
  };
}

function slicesBy(key: 'drift' | 'family', byCondition: ByCondition): Slice[] {
  const slices = [...byCondition].flatMap(([condition, own]) =>
    Array.from(
      group(own, (episode) => episode[key] ?? 'none'),
      ([name, episodes]) => ({ name, condition, ...outcomesOf(episodes) }),
    ),
  );
  const varies = slices.some(({ name }) => name !== slices[0]?.name);
  return varies ? slices.toSorted((a, b) => a.name.localeCompare(b.name, 'en')) : [];
}

function learningCurveOf(
  { conditions, tasks }: StudyManifest,
  byCondition: ByCondition,
): StudyReport['learningCurve'] {
  const revised = conditions
    .flatMap(({ id, feedbackRevision }) =>
      feedbackRevision ? { condition: id, revision: feedbackRevision } : [],
    )
    .toSorted((a, b) => a.revision - b.revision);
  if (revised.length === 0) return [];
  const isNarrated = tasks.some(({ arms }) =>
    arms.some(({ condition, evidence }) => condition === revised[0]?.condition && evidence?.narration),
  );
  const start = conditions.find(({ mode, snapshot }) =>
    isNarrated ? mode === 'narrated_compiled' : snapshot === 'reviewed',
  );
  const points = [...(start ? [{ condition: start.id, revision: 0 }] : []), ...revised];
  const shared = tasks.filter(({ arms }) =>
    points.every(({ condition }) => arms.some((arm) => arm.condition === condition)),
  );
  const ids = new Set(shared.map(({ id }) => id));
  return points.map((point) => ({
    ...point,
    success: outcomesOf(byCondition.get(point.condition)?.filter(({ task }) => ids.has(task)) ?? []).success,
    humanSeconds: humanSecondsOf(shared, point.condition),
  }));
}

function caveatsOf({
  counts,
  conditions,
  contrasts,
}: Pick<StudyReport, 'counts' | 'conditions' | 'contrasts'>): string[] {
  const leaky = conditions.filter(({ leakage }) => leakage).map(({ id }) => id);
  const few = contrasts.filter(({ successScored: { clusters } }) => clusters > 0 && clusters < fewTasks);
  return [
    counts.notRun > 0 &&
      `Not run, or with no result: ${counts.notRun} of ${counts.scheduled} episodes. Rates that depend on them are left out.`,
    counts.infrastructure > 0 &&
      `Lost to infrastructure: ${counts.infrastructure}. They stay in the denominator, and "of scored" leaves them out.`,
    leaky.length > 0 &&
      `Leakage: ${leaky.join(', ')} learned from tasks that are evaluated here, and cannot show generalisation.`,
    few.length > 0 &&
      `Fewer than ${fewTasks} paired tasks, so intervals are rough: ${few.map(({ condition }) => condition).join(', ')}.`,
    new Set(conditions.map(({ tasks }) => tasks)).size > 1 &&
      'The conditions have different tasks. Compare their paired differences, and not their rates.',
  ].filter((caveat) => caveat !== false);
}

/** The one analysis, of a study's episodes and of result trees alike. */
export function analyse({
  heading,
  episodes,
  manifest,
  baseline: named,
  caveats = [],
}: Findings): StudyReport {
  const byCondition: ByCondition = new Map([
    ...(manifest?.conditions.map(({ id }): [string, TidyEpisode[]] => [id, []]) ?? []),
    ...group(episodes, ({ condition }) => condition),
  ]);
  const ids = [...byCondition.keys()];
  const baseline = named ?? manifest?.baseline ?? (byCondition.has('baseline') ? 'baseline' : (ids[0] ?? ''));
  if (!byCondition.has(baseline))
    throw new UsageError(`There is no condition "${baseline}". Choose from: ${ids.join(', ')}.`);
  const figures = {
    counts: countVerdicts(episodes.map(({ verdict }) => verdict)),
    conditions: Array.from(byCondition, ([id, own]) => conditionOf(id, own, manifest)),
    contrasts: contrastsOf(byCondition, baseline),
  };
  const isMoved = manifest && baseline !== manifest.baseline;
  return {
    format: 'reprise.study-report',
    version: 1,
    ...{ ...heading, model: manifest?.policy?.model, baseline, ...figures },
    byDrift: slicesBy('drift', byCondition),
    byFamily: slicesBy('family', byCondition),
    learningCurve: manifest ? learningCurveOf(manifest, byCondition) : [],
    humanCosts: humanCostsIn(manifest?.tasks ?? []),
    gaps: manifest?.gaps ?? [],
    caveats: [
      ...caveats,
      ...(isMoved ? [`The plan's baseline was ${manifest.baseline}.`] : []),
      ...caveatsOf(figures),
    ],
  };
}
