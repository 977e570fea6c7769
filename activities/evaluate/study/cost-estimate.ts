import { sum } from 'd3-array';
import type { AgentSetup } from '../../../artifacts-schema/agent.ts';
import { modelName } from '../../../artifacts-schema/model.ts';
import type { StudyManifest } from '../../../artifacts-schema/study/manifest.ts';
import { costOf } from '../../models/budget.ts';
import type { Part } from '../../models/provider.ts';
import { dollars } from '../report/wording.ts';
import type { Gaps } from './gaps.ts';

// Assumptions, and not measurements. No cache is counted on.
const tokens = { prompt: 3000, picture: 1500, reply: 600, longReply: 3000 };
const charactersInToken = 4;
const usualCalls = { solo: 8, hybrid: 2 };

export type Estimate = { usualUsd: number; mostUsd: number } | { unpriced: string };

export const free: Estimate = { usualUsd: 0, mostUsd: 0 };

/** Of one episode. Its briefing is sent with every call. */
export function estimateOf({ recovery: model, solo, limits }: AgentSetup, briefing: Part[]): Estimate {
  const shown = sum(briefing, (part) =>
    'text' in part ? part.text.length / charactersInToken : tokens.picture,
  );
  const input = tokens.prompt + tokens.picture + shown;
  const [usual, long] = [tokens.reply, tokens.longReply].map((output) =>
    costOf({ input, output, cacheRead: 0, cacheWrite: 0 }, model.price),
  );
  if (usual === undefined || long === undefined) return { unpriced: modelName(model) };
  const calls = usualCalls[solo ? 'solo' : 'hybrid'];
  const { calls: most = calls } = limits;
  return { usualUsd: usual * Math.min(calls, most), mostUsd: long * most };
}

const inCents = (usd: number) => Math.ceil(usd * 100) / 100;

/** `estimates` has one for each episode. A study that states no cap gets the most that its limits allow. */
export function costOfStudy(
  estimates: (Estimate | undefined)[],
  capUsd: number | undefined,
  gaps: Gaps,
): StudyManifest['cost'] {
  const unpriced = estimates.find((estimate) => estimate !== undefined && 'unpriced' in estimate);
  if (unpriced)
    gaps.add(
      capUsd === undefined ? 'cost_unknown' : 'cap_unenforceable',
      `${unpriced.unpriced} has no price, so there can be no estimate and no cap. Give it one in REPRISE_MODEL_PRICES.`,
    );
  const known = estimates.filter((estimate) => estimate !== undefined && 'usualUsd' in estimate);
  if (known.length < estimates.length) return { estimateUsd: null, mostUsd: null, capUsd: capUsd ?? null };
  const [estimateUsd, mostUsd] = [
    inCents(sum(known, (each) => each.usualUsd)),
    inCents(sum(known, (each) => each.mostUsd)),
  ];
  if (capUsd !== undefined && capUsd < estimateUsd)
    gaps.add(
      'cap_below_estimate',
      `The cap of ${dollars(capUsd)} is below the estimate of ${dollars(estimateUsd)}. Raise max_cost_usd.`,
    );
  return { estimateUsd, mostUsd, capUsd: capUsd ?? (mostUsd || null) };
}
