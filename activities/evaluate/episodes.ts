import pMap from 'p-map';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import { Episode, EpisodeResult, type EpisodeRow, type EpisodeSpec } from '../../artifacts-schema/episode.ts';
import type { EvaluationPlan } from '../../artifacts-schema/evaluation.ts';
import { getNamed } from '../store/named.ts';
import { getArtifact, type Store } from '../store/store.ts';

type Planned = { id: string; plan: EvaluationPlan };

export const episodesFolder = (evaluation: string): string => `episodes/${evaluation}`;
export const episodeName = (evaluation: string, number: number): string =>
  `${episodesFolder(evaluation)}/${number}`;

export const unstarted: Episode = { format: 'reprise.episode', version: 1, superseded: [] };

export const isReset = ({ resets, task }: EpisodeSpec): boolean => resets.length > 0 || task !== undefined;

export const readEpisode = async (store: Store, evaluation: string, number: number): Promise<Episode> =>
  (await getNamed(store, Episode, episodeName(evaluation, number))) ?? unstarted;

export const readResult = (store: Store, hash: Hash): Promise<EpisodeResult> =>
  getArtifact(store, EpisodeResult, hash);

export function scheduled(
  plan: EvaluationPlan,
  number: number,
): { spec: EpisodeSpec; repetition: number } | undefined {
  const entry = plan.schedule[number - 1];
  const spec = entry && plan.specs[entry.spec];
  return spec && { spec, repetition: entry.repetition };
}

function eachEpisode<T>({ plan }: Planned, read: (number: number) => Promise<T>): Promise<T[]> {
  return pMap(plan.schedule, (_, index) => read(index + 1), { concurrency: 16 });
}

/** In the order of the schedule, with their trajectories. An episode that has not been run gives nothing. */
export const readResults = (store: Store, planned: Planned): Promise<(EpisodeResult | undefined)[]> =>
  eachEpisode(planned, async (number) => {
    const { result } = await readEpisode(store, planned.id, number);
    return result ? readResult(store, result) : undefined;
  });

function withoutTrajectory({ play, ...result }: EpisodeResult): EpisodeRow['result'] {
  if (!play) return result;
  const { trajectory: _, ...rest } = play;
  return { ...result, play: rest };
}

/** One for each scheduled episode, run or not. */
export const readRows = (store: Store, planned: Planned): Promise<EpisodeRow[]> =>
  eachEpisode(planned, async (number) => {
    const { spec, repetition } = scheduled(planned.plan, number)!;
    const { result, superseded } = await readEpisode(store, planned.id, number);
    return {
      ...{ number, case: spec.case, condition: spec.condition, family: spec.family },
      ...{ drift: spec.drift?.name, repetition, redone: superseded.length },
      result: result ? withoutTrajectory(await readResult(store, result)) : undefined,
    };
  });
