import type {
  EpisodeInput,
  EpisodeTurn,
  EvaluationEnding,
} from '../../artifacts-schema/evaluation-progress.ts';
import { discreetly } from '../run/activity.ts';
import type { Lab } from './episode/lab.ts';
import { judge } from './episode/judge.ts';
import { playCommand } from './episode/play-command.ts';
import { prepare } from './episode/prepare.ts';
import { Sitting } from './episode/sitting.ts';
import { drivenByCaller } from './evaluation-activities.ts';
import { isUnderWay } from './evaluations.ts';
import { writeOutputs } from './outputs.ts';

// With nine events for each, a history stays short enough to replay at once.
const episodesPerExecution = 150;

/** They use this machine's files, sandboxes and keys. All are safe to repeat. */
export function createEpisodeActivities(lab: Lab) {
  const { evaluations } = lab;
  const sit = <T>(input: EpisodeInput, work: (sitting: Sitting) => Promise<T>) =>
    discreetly(async (signal) => work(await Sitting.open(lab, input, signal)));

  return {
    dueEpisodes: (id: string): Promise<number[]> =>
      discreetly(async () => {
        const scoreboard = await evaluations.scoreboard(await drivenByCaller(evaluations, id));
        return scoreboard.numbersWith(undefined, episodesPerExecution);
      }),

    prepareEpisode: (input: EpisodeInput): Promise<EpisodeTurn> => sit(input, prepare),
    playCommand: (input: EpisodeInput): Promise<void> => sit(input, playCommand),
    judgeEpisode: (input: EpisodeInput, overdue: boolean): Promise<EpisodeTurn> =>
      sit(input, (sitting) => judge(sitting, overdue)),

    finishEvaluation: (id: string, status: EvaluationEnding): Promise<void> =>
      discreetly(async () => {
        const evaluation = await drivenByCaller(evaluations, id);
        const ended = isUnderWay(evaluation.state) ? status : evaluation.state.status;
        const fault = await writeOutputs(evaluations.store, {
          ...evaluation,
          state: { ...evaluation.state, status: ended },
        });
        await lab.vacate(evaluation);
        await evaluations.change(id, ({ note }) => ({
          status: ended,
          pause: undefined,
          note: fault ?? (ended === 'capped' ? note : undefined),
        }));
        if (evaluation.plan.kind !== 'study') evaluations.callers.delete(id);
      }),
  };
}
export type EpisodeActivities = ReturnType<typeof createEpisodeActivities>;
