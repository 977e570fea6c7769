import { type Evaluation, isUnderWay, progressOf } from '../../activities/evaluate/evaluations.ts';
import { isRunning } from '../../activities/run/turn.ts';
import type { EvaluationPlan } from '../../artifacts-schema/evaluation.ts';
import type { evaluationOperations } from '../../artifacts-schema/operations/evaluations.ts';
import type { Handlers } from '../../artifacts-schema/operations/operation.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import { sessionVariables } from '../environment.ts';
import type { Stack } from '../stack/stack.ts';
import { awaitClosing, watching } from './starting.ts';

export type Opening = Omit<EvaluationPlan, 'format' | 'version'> & {
  id: string;
  capUsd?: number;
  out?: string;
};

/** Gives the workflow `runEvaluation`, under this id and with it as the argument, the authority to run a plan. */
export async function openEvaluation(
  { work, homeQueue }: Stack,
  caller: Caller,
  { id, capUsd, out, ...plan }: Opening,
): Promise<Evaluation> {
  work.evaluations.callers.set(id, caller);
  const opening = { homeQueue, capUsd, out, variables: sessionVariables(caller.environment) };
  return work.evaluations.open(id, { format: 'reprise.evaluation-plan', version: 1, ...plan }, opening);
}

/** A workflow that was terminated could not say that it had ended. */
export async function settle({ work, temporal }: Stack, id: string): Promise<void> {
  await work.evaluations.change(id, async (state) =>
    isUnderWay(state) && !(await isRunning(temporal, state.driver ?? id))
      ? { status: 'stopped', pause: undefined, note: 'Its workflow was terminated.' }
      : undefined,
  );
}

export const evaluationService = (stack: Stack, caller: Caller): Handlers<typeof evaluationOperations> => ({
  async followEvaluation({ id }, { signal, emit }) {
    const { evaluations } = stack.work;
    const { state } = await evaluations.read(id);
    if (!evaluations.callers.has(id)) evaluations.callers.set(id, caller);
    const look = async () => progressOf(await evaluations.read(id));
    const stopWatching = watching(look, emit);
    await awaitClosing(stack, isUnderWay(state) ? (state.driver ?? id) : id, signal).finally(stopWatching);
    await settle(stack, id);
    return look();
  },
});
