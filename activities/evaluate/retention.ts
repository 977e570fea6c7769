import type { Store } from '../store/store.ts';
import { episodesFolder } from './episodes.ts';
import { evaluationName, Evaluations, isUnderWay } from './evaluations.ts';

/** A suite's run expires as other runs do. A study or a set of rollouts never does, nor any run of theirs. */
export async function retainedEvaluations(store: Store, cutoff: Date) {
  const [kept, expiredNames] = [new Set<string>(), [] as string[]];
  for (const { id, state } of await new Evaluations(store).states()) {
    const hasEnded = !isUnderWay(state) && state.status !== 'planned';
    if (state.kind === 'suite' && hasEnded && new Date(state.createdAt) < cutoff)
      expiredNames.push(evaluationName(id), ...(await store.names(episodesFolder(id))));
    else kept.add(id);
  }
  return { expiredNames, needs: (runId: string) => kept.has(runId.replace(/-e\d+-r\d+$/, '')) };
}
