import {
  type ModelCall,
  type ModelLimits,
  modelName,
  type ModelSetup,
  type ModelUse,
  type Price,
  type Tokens,
} from '../../artifacts-schema/model.ts';
import { ModelFailure } from './failure.ts';

/** Cached tokens with no price of their own are charged as any other input. */
export function costOf(tokens?: Tokens, price?: Price): number | undefined {
  if (!tokens || !price) return undefined;
  const { input, output, cacheRead = input, cacheWrite = input } = price;
  const cached = tokens.cacheRead * cacheRead + tokens.cacheWrite * cacheWrite;
  return (tokens.input * input + tokens.output * output + cached) / 1e6;
}

/** A call that was turned away, or never answered, has no tokens to count. */
const uncounted = (call: ModelCall) =>
  call.costUsd === undefined && (call.exchange ?? call.tokens) !== undefined;

/** Nothing, unless the cost of every answered call is known. */
export const totalCostOf = (calls: ModelCall[]): number | undefined =>
  calls.some(uncounted) ? undefined : calls.reduce((sum, call) => sum + (call.costUsd ?? 0), 0);

export const noUse: ModelUse = { calls: 0, actions: 0, spendUsd: 0 };

const overBudget = (message: string) => new ModelFailure('over-budget', message);

/** The limits on one piece of work, and what it has used. Store `calls` and `actions` to carry it over a restart. */
export class Budget {
  readonly limits: ModelLimits;
  /** Every call that was sent, failed ones included. */
  readonly calls: ModelCall[];
  actions: number;
  /** For a row: its batch's limits, and what the other rows have used. */
  batch?: { limits: ModelLimits; others: ModelUse };

  constructor(limits: ModelLimits = {}, used: { calls?: ModelCall[]; actions?: number } = {}) {
    this.limits = limits;
    this.calls = [...(used.calls ?? [])];
    this.actions = used.actions ?? 0;
  }

  get use(): ModelUse {
    return { calls: this.calls.length, actions: this.actions, spendUsd: totalCostOf(this.calls) };
  }

  /** A call's cost is known only afterwards, so the last one may take the total past the limit. */
  allowCall(setup: ModelSetup): void {
    const spent = totalCostOf(this.calls);
    for (const { whose, limits, others } of this.#bounds()) {
      const { calls = Infinity, spendUsd } = limits;
      if (others.calls + this.calls.length >= calls)
        throw overBudget(`${whose} limit of ${calls} model calls is reached.`);
      if (spendUsd === undefined) continue;
      if (!setup.price) {
        throw overBudget(
          `Spending is limited, and ${modelName(setup)} has no price. Give it one in REPRISE_MODEL_PRICES.`,
        );
      }
      if (spent === undefined || others.spendUsd === undefined)
        throw overBudget('Spending is limited, and the provider did not count tokens.');
      if (others.spendUsd + spent >= spendUsd) throw overBudget(`${whose} limit of $${spendUsd} is reached.`);
    }
  }

  allowActions(count: number): void {
    for (const { whose, limits, others } of this.#bounds())
      if (others.actions + this.actions + count > (limits.actions ?? Infinity))
        throw overBudget(`${whose} limit of ${limits.actions} planned actions is reached.`);
  }

  takeActions(count: number): void {
    this.allowActions(count);
    this.actions += count;
  }

  #bounds() {
    const own = { whose: 'The', limits: this.limits, others: noUse };
    return this.batch ? [{ whose: "The batch's", ...this.batch }, own] : [own];
  }
}
