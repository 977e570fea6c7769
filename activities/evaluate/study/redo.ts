import { Episode } from '../../../artifacts-schema/episode.ts';
import { updateNamed } from '../../store/named.ts';
import { episodeName, isReset, scheduled } from '../episodes.ts';
import type { Evaluation, Evaluations } from '../evaluations.ts';

/**
 * Makes the episodes that infrastructure lost due again, and keeps what became of them. One that nothing resets is
 * left, since it could write twice. No scored episode is ever made again, which would select on the outcome.
 */
export async function redoLost(evaluations: Evaluations, evaluation: Evaluation): Promise<void> {
  const { id, plan } = evaluation;
  const lost = (await evaluations.scoreboard(evaluation))
    .numbersWith('infrastructure')
    .filter((number) => isReset(scheduled(plan, number)!.spec));
  for (const number of lost)
    await updateNamed(evaluations.store, Episode, episodeName(id, number), (episode) =>
      episode?.result
        ? { ...episode, result: undefined, superseded: [...episode.superseded, episode.result] }
        : episode,
    );
  await evaluations.recount(evaluation, lost);
}
