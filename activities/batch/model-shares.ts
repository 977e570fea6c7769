import { type AgentSetup, longestHorizon } from '../../artifacts-schema/agent.ts';
import { BatchState } from '../../artifacts-schema/batch.ts';
import type { ModelUse } from '../../artifacts-schema/model.ts';
import { type Budget, noUse } from '../models/budget.ts';
import { updateNamed } from '../store/named.ts';
import type { Store } from '../store/store.ts';
import { stateName } from './batches.ts';

// A question may take a wish to see the screen, a faulty reply and its correction.
const mostCallsInAQuestion = 3;

const sum = (a: ModelUse, b: ModelUse, sign = 1): ModelUse => ({
  calls: a.calls + sign * b.calls,
  actions: a.actions + sign * b.actions,
  spendUsd: a.spendUsd === undefined || b.spendUsd === undefined ? undefined : a.spendUsd + sign * b.spendUsd,
});

const leftOf = (limit: number | undefined, used: number, most: number) =>
  limit === undefined ? 0 : Math.max(0, Math.min(most, limit - used));

/**
 * Holds one question of a row to its batch's limits. What it could use is set aside first, so that rows on other
 * desktops cannot use it too. If the worker dies meanwhile, that stays counted.
 */
export async function withShare<T>(
  store: Store,
  { batchLimits: limits, keyHolder: batchId }: AgentSetup,
  budget: Budget,
  ask: () => Promise<T>,
): Promise<T> {
  if (!limits) return ask();
  const add = (more: (used: ModelUse) => ModelUse) =>
    updateNamed(store, BatchState, stateName(batchId), (state) => {
      const used = state?.modelUse ?? noUse;
      return state && { ...state, modelUse: sum(used, more(used)) };
    });
  const before = budget.use;
  let aside = noUse;
  await add((used) => {
    budget.batch = { limits, others: sum(used, before, -1) };
    const calls = leftOf(limits.calls, used.calls, mostCallsInAQuestion);
    return (aside = { calls, actions: leftOf(limits.actions, used.actions, longestHorizon), spendUsd: 0 });
  });
  return ask().finally(() => add(() => sum(sum(budget.use, before, -1), aside, -1)));
}
