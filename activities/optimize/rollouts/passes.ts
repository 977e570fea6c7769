import type { Hash } from '../../../artifacts-schema/artifact.ts';
import type { Move } from '../../../artifacts-schema/optimize/campaign.ts';
import type { Pass } from '../../../artifacts-schema/optimize/rollout.ts';
import type { OpenCampaign } from '../campaign/open-campaign.ts';
import { layOutPass } from './external.ts';
import { evaluate } from './own.ts';
import { duePasses } from './results.ts';

export const repeated = (prefix: string, harness: Hash, tasks: string[], repeats: number): Pass[] =>
  Array.from({ length: repeats }, (_, index) => ({ id: `${prefix}-r${index + 1}`, harness, tasks }));

/** What has to happen before all these passes have results. Nothing once they have. */
export async function obtain(campaign: OpenCampaign, passes: Pass[]): Promise<Move | undefined> {
  if (passes.every(({ id }) => campaign.state.passes[id])) return undefined;
  if (campaign.state.plan?.passes[0]?.id !== passes[0]?.id) await campaign.change({ plan: { passes } });
  if (campaign.state.agent) return evaluate(campaign, campaign.state.agent);
  // One at a time, since a runner may have only one machine.
  if (campaign.settings.rollout.command)
    return { kind: 'rollOut', items: [passes.findIndex(({ id }) => !campaign.state.passes[id])] };
  for (const pass of duePasses(campaign.state)) await layOutPass(campaign, pass, pass.tasks);
  return { kind: 'rest' };
}
