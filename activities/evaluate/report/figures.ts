import type { Difference, Rate } from '../../../artifacts-schema/statistics.ts';
import {
  type Contrast,
  Measure,
  type Outcomes,
  type TidyEpisode,
} from '../../../artifacts-schema/study/report.ts';
import { countVerdicts } from '../scoreboard.ts';
import { holm, meanDifference, pairedDifference, rateOf, spreadOf } from '../statistics.ts';
import { isHalt, isScored, isSilentWrong, isSuccess } from './tidy.ts';

const byMeasure = <T>(figure: (measure: Measure) => T) =>
  Object.fromEntries(Measure.options.map((measure) => [measure, figure(measure)])) as Record<Measure, T>;

/** Otherwise a rate over every scheduled episode would take what is missing for a failure. */
const isComplete = (episodes: TidyEpisode[]) =>
  episodes.every(({ verdict }) => verdict) && episodes.some(isScored);

export function outcomesOf(episodes: TidyEpisode[]): Outcomes {
  const [scored, total] = [episodes.filter(isScored), episodes.length];
  const hasClaims = scored.every(({ claim }) => claim);
  function ofAll(holds: typeof isHalt, isKnown = true): Rate {
    const count = episodes.filter(holds).length;
    return isKnown && isComplete(episodes)
      ? rateOf(count, total)
      : { count, total, rate: null, interval: null };
  }
  const counts = countVerdicts(episodes.map(({ verdict }) => verdict));
  return {
    success: ofAll(isSuccess),
    silentWrong: ofAll(isSilentWrong, hasClaims),
    halted: ofAll(isHalt, hasClaims),
    successScored: rateOf(counts.passed, scored.length),
    successBounds: scored.length > 0 ? [counts.passed / total, 1 - counts.failed / total] : null,
    counts,
  };
}

const wasTried = ({ verdict }: TidyEpisode) => verdict !== undefined && verdict !== 'infrastructure';

export const measuresOf = (episodes: TidyEpisode[]) =>
  byMeasure((measure) => spreadOf(episodes.filter(wasTried).map((episode) => episode[measure])));

/** Student's interval knows nothing of the limits of a difference between two rates. */
const withinRates = ({ interval, ...difference }: Difference): Difference => ({
  ...difference,
  interval: interval && [Math.max(-1, interval[0]), Math.min(1, interval[1])],
});

function sharing(side: TidyEpisode[], other: TidyEpisode[]): TidyEpisode[] {
  const tasks = new Set(other.map(({ task }) => task));
  return side.filter(({ task }) => tasks.has(task));
}

function contrastOf(own: TidyEpisode[], baseline: TidyEpisode[]): Omit<Contrast, 'condition' | 'holmP'> {
  const [treated, control] = [sharing(own, baseline), sharing(baseline, own)];
  function differenceIn(
    valueOf: (episode: TidyEpisode) => number | undefined,
    clusterOf = ({ task }: TidyEpisode) => task,
  ): Difference {
    const observe = (episode: TidyEpisode) => {
      const value = valueOf(episode);
      return value === undefined ? [] : { cluster: clusterOf(episode), value };
    };
    return pairedDifference(treated.flatMap(observe), control.flatMap(observe));
  }
  const successOf = (episode: TidyEpisode) => Number(isSuccess(episode));
  const ofAll = (clusterOf?: (episode: TidyEpisode) => string) =>
    isComplete(treated) && isComplete(control)
      ? withinRates(differenceIn(successOf, clusterOf))
      : meanDifference([]);
  return {
    success: ofAll(),
    successByFamily: ofAll(({ family, task }) => family ?? task),
    successScored: withinRates(
      differenceIn((episode) => (isScored(episode) ? successOf(episode) : undefined)),
    ),
    measures: byMeasure((measure) =>
      differenceIn((episode) => (wasTried(episode) ? episode[measure] : undefined)),
    ),
  };
}

export function contrastsOf(byCondition: Map<string, TidyEpisode[]>, baseline: string): Contrast[] {
  const contrasts = [...byCondition]
    .filter(([condition]) => condition !== baseline)
    .map(([condition, own]) => ({ condition, ...contrastOf(own, byCondition.get(baseline) ?? []) }));
  const corrected = holm(contrasts.map(({ success }) => success.p));
  return contrasts.map((contrast, index) => ({ ...contrast, holmP: corrected[index] ?? null }));
}
