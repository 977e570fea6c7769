import type { EpisodeResult, Play } from '../../../artifacts-schema/episode.ts';
import {
  type ActionKind,
  type Rollout,
  type RolloutStep,
  Trajectory,
} from '../../../artifacts-schema/optimize/rollout.ts';
import { harnessFault } from '../../agent/harnesses.ts';
import { putArtifact } from '../../store/store.ts';
import type { OpenCampaign } from '../campaign/open-campaign.ts';

const kinds: Record<string, ActionKind> = {
  Click: 'click',
  Type: 'type',
  Press: 'hotkey',
  Scroll: 'scroll',
  Drag: 'drag',
};
const endings = {
  done: { kind: 'done', action: 'Declare the task done' },
  infeasible: { kind: 'fail', action: 'Give up' },
  halted: { kind: 'other', action: 'The harness, a guard or a limit ended the run' },
} as const;

/** The episode's own `reason` tells its score, so only the player's is used. */
function stepsOf({ trajectory, claim, reason, lastThought = '' }: Play, screen?: string): RolloutStep[] {
  const steps = trajectory.map(({ action, thought = '', status, frames, point }, index): RolloutStep => ({
    ...{ action, kind: kinds[action.split(' ')[0] ?? ''] ?? 'other', point, said: thought },
    notes: status === 'done' ? '' : `Its guard or its expected effect did not hold: ${status}.`,
    before: frames.before,
    frame: frames.after ?? trajectory[index + 1]?.frames.before ?? screen,
  }));
  const notes = claim === 'halted' ? reason : '';
  return [...steps, { ...endings[claim], said: lastThought, notes, before: screen, frame: screen }];
}

/** Nothing if the episode says nothing about the harness. One that crashes has failed the task. */
export async function rolloutOfEpisode(
  campaign: OpenCampaign,
  task: string,
  result: EpisodeResult,
): Promise<Rollout | undefined> {
  const { play, screens, failure } = result;
  const score = failure?.message.includes(harnessFault) ? 0 : result.score;
  if (score === undefined || !play) return undefined;
  const trajectory = { format: 'reprise.campaign-trajectory', version: 1, frame: screens.before } as const;
  const isSearch = campaign.tasks.search.some((card) => card.task === task);
  return {
    format: 'reprise.campaign-rollout',
    version: 1,
    task,
    measure: {
      score,
      silentWrong: play.claim === 'done' && score === 0,
      steps: play.modelCalls ?? 0,
      costUsd: play.costUsd,
    },
    trajectory: isSearch
      ? await putArtifact(campaign.store, Trajectory, { ...trajectory, steps: stepsOf(play, screens.after) })
      : undefined,
  };
}
