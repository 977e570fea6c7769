import { type Evaluation, isUnderWay } from '../../activities/evaluate/evaluations.ts';
import { pauseSignalName } from '../../artifacts-schema/evaluation-progress.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import { resumeSignalName } from '../../artifacts-schema/run-progress.ts';
import type { Stack } from '../stack/stack.ts';
import type { steeringService } from './steering.ts';

type Steering = ReturnType<typeof steeringService>;
type Steered = Omit<Evaluation, 'plan'>;

/** Lets `stop`, `pause` and `resume` reach suite runs and studies too, between their runs as well as in them. */
export function steeringEvaluations({ work, temporal }: Stack, caller: Caller, runs: Steering): Steering {
  const { evaluations } = work;
  const handleOf = ({ id, state }: Steered) => temporal.workflow.getHandle(state.driver ?? id);

  async function steer(
    id: string | undefined,
    act: (evaluation: Steered) => Promise<boolean>,
  ): Promise<{ isNamed: boolean; steered: string[] }> {
    const named = id === undefined ? undefined : await evaluations.find(id);
    const chosen = id === undefined ? await evaluations.states() : named ? [named] : [];
    const underWay = chosen.filter(({ state }) => isUnderWay(state));
    const acted = await Promise.all(underWay.map(act));
    return {
      isNamed: named !== undefined,
      steered: underWay.filter((_, at) => acted[at]).map((each) => each.id),
    };
  }

  /** The store alone is enough to keep the next episode from starting, so Temporal is not waited for. */
  async function stop(evaluation: Steered): Promise<boolean> {
    await evaluations.change(evaluation.id, (state) =>
      isUnderWay(state) ? { status: 'stopped' } : undefined,
    );
    handleOf(evaluation)
      .cancel()
      .catch(() => {});
    return true;
  }

  const pause = (evaluation: Steered) =>
    handleOf(evaluation)
      .signal(pauseSignalName)
      .then(
        () => true,
        () => false,
      );

  async function resume(evaluation: Steered): Promise<boolean> {
    const { id, state } = evaluation;
    if (state.note !== undefined || !evaluations.callers.has(id)) evaluations.callers.set(id, caller);
    if (state.pause) await handleOf(evaluation).signal(resumeSignalName, state.pause);
    return state.note !== undefined;
  }

  return {
    async stop(request, context) {
      // Input stops first, and does not wait for the store.
      const [ofRuns, ours] = await Promise.allSettled([runs.stop(request, context), steer(request.id, stop)]);
      const { isNamed = false, steered = [] } = ours.status === 'fulfilled' ? ours.value : {};
      if (ofRuns.status === 'fulfilled') return { stopped: [...steered, ...ofRuns.value.stopped] };
      if (isNamed) return { stopped: steered };
      throw ofRuns.reason;
    },
    async pause(request, context) {
      const { isNamed, steered } = await steer(request.id, pause);
      return { paused: [...steered, ...(isNamed ? [] : (await runs.pause(request, context)).paused)] };
    },
    async resume(request, context) {
      const { isNamed, steered } = await steer(request.id, resume);
      const others = isNamed ? { resumed: [] } : await runs.resume(request, context);
      return 'resumed' in others ? { resumed: [...steered, ...others.resumed] } : others;
    },
  };
}
