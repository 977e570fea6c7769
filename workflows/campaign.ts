import {
  CancellationScope,
  continueAsNew,
  executeChild,
  proxyActivities,
  setCurrentDetails,
  workflowInfo,
} from '@temporalio/workflow';
import type { CampaignActivities } from '../activities/optimize/campaign/activities.ts';
import { workflowTaskTimeout } from '../artifacts-schema/run-progress.ts';
import { runEvaluation } from './evaluation.ts';
import { journaled, unrepeatable } from './policies.ts';

const summaries = {
  analyze: 'Have the Analyst explain a failure',
  cluster: 'Have the Clusterer group findings',
  engineer: 'Have the Engineer work',
  validate: 'Have the Validator judge a prediction',
  rollOut: 'Run the rollout command',
};

// A provider's bad minutes are sat out. After them the campaign rests, with all that it has done.
const persistent = { ...unrepeatable, retry: { maximumAttempts: 12, maximumInterval: '1 minute' } } as const;

/**
 * Does what the store says is due, until the campaign stops or needs a person. Its history holds only counters, since
 * whoever can reach Temporal must learn no task and no score from it.
 */
export async function runCampaign(name: string, homeQueue: string): Promise<void> {
  const home = (summary: string) =>
    proxyActivities<CampaignActivities>({ ...persistent, taskQueue: homeQueue, summary });
  async function serve(): Promise<'rested' | 'unfinished'> {
    while (!workflowInfo().continueAsNewSuggested) {
      const move = await home('Find what is due').nextCampaignMove(name);
      if (move.kind === 'rest') return 'rested';
      setCurrentDetails(move.kind === 'evaluate' ? 'Making rollouts' : summaries[move.kind]);
      if (move.kind === 'evaluate') {
        const options = { workflowTaskTimeout, parentClosePolicy: 'REQUEST_CANCEL' } as const;
        await executeChild(runEvaluation, { ...options, workflowId: move.id, args: [move.id] });
        continue;
      }
      const work = move.items.map((item) => home(summaries[move.kind]).workOnCampaign(name, move.kind, item));
      for (const done of await Promise.allSettled(work)) if (done.status === 'rejected') throw done.reason;
    }
    return 'unfinished';
  }

  const [served] = await Promise.allSettled([serve()]);
  if (served.status === 'fulfilled' && served.value === 'unfinished')
    return continueAsNew<typeof runCampaign>(name, homeQueue);
  const { restCampaign } = proxyActivities<CampaignActivities>({ ...journaled, taskQueue: homeQueue });
  await CancellationScope.nonCancellable(() => restCampaign(name));
  if (served.status === 'rejected') throw served.reason;
}
