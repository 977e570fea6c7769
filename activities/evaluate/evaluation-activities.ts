import { ApplicationFailure, Context } from '@temporalio/activity';
import type { Page } from '../../artifacts-schema/evaluation-progress.ts';
import { currentWorkflow, discreetly, unauthorized } from '../run/activity.ts';
import { isRunning } from '../run/turn.ts';
import { type Evaluation, type Evaluations, isUnderWay } from './evaluations.ts';
import { findStudy } from './study/studies.ts';

const studyPausesAfter = 3;

export async function drivenByCaller(evaluations: Evaluations, id: string): Promise<Evaluation> {
  const evaluation = await evaluations.find(id);
  if (evaluation?.state.driver !== currentWorkflow().workflowId) throw unauthorized();
  return evaluation;
}

/** Any workflow may take up a study that no other is running. The rest are used once, under their own id. */
async function claim(evaluations: Evaluations, { id, plan }: Evaluation): Promise<void> {
  const { workflowId } = currentWorkflow();
  await evaluations.change(id, async ({ status, driver }) => {
    if (plan.kind !== 'study' && workflowId !== id) throw unauthorized();
    if (plan.kind !== 'study' && status !== 'planned') return undefined;
    if (driver && driver !== workflowId && (await isRunning(Context.current().client, driver)))
      throw ApplicationFailure.nonRetryable(`The workflow ${driver} is running this study.`, 'Running');
    return { status: 'running', driver: workflowId, note: undefined, pause: undefined };
  });
}

export const createEvaluationActivities = (evaluations: Evaluations) => ({
  /** `name` is an evaluation's id, or a study's name. */
  claimEvaluation: (name: unknown): Promise<Omit<Page, 'due'>> =>
    discreetly(async () => {
      const evaluation = typeof name === 'string' && (await findStudy(evaluations, name));
      if (!evaluation) throw unauthorized();
      await claim(evaluations, evaluation);
      const { id, plan, state } = evaluation;
      const pauseAfter = plan.kind === 'study' ? studyPausesAfter : undefined;
      return { id, homeQueue: state.homeQueue, lanes: plan.targets.length, pauseAfter };
    }),

  /** Without `pause`, it is running again. An episode that was held has already noted why. */
  noteEvaluationPause: (id: string, pause?: { id: string; why?: string }): Promise<void> =>
    discreetly(async () => {
      await drivenByCaller(evaluations, id);
      await evaluations.change(id, (state) => {
        if (!isUnderWay(state)) return undefined;
        const note = pause && (pause.why ?? state.note);
        return { status: pause ? 'paused' : 'running', pause: pause?.id, note };
      });
    }),
});
export type EvaluationActivities = ReturnType<typeof createEvaluationActivities>;
