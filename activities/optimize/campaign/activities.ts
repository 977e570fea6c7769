import { ApplicationFailure } from '@temporalio/activity';
import { messageOf, UsageError } from '../../../artifacts-schema/errors.ts';
import type { Chore, Move } from '../../../artifacts-schema/optimize/campaign.ts';
import { forTemporal } from '../../models/activity-failure.ts';
import { ModelFailure } from '../../models/failure.ts';
import { currentWorkflow, discreetly, unauthorized } from '../../run/activity.ts';
import type { OpenCampaign } from './open-campaign.ts';
import type { Studio } from './studio.ts';

// Most workers never run a campaign, and need not load a compiler and an image library for one.
const loadMoves = () => import('./moves.ts');

function forHistory(error: unknown): unknown {
  if (error instanceof ModelFailure) return forTemporal(error);
  if (!(error instanceof UsageError)) return error;
  return ApplicationFailure.nonRetryable('The campaign cannot go on. Its status says why.', 'Trouble');
}

/** All are safe to repeat: each finds in the store what has been done. */
export function createCampaignActivities(studio: Studio) {
  const { campaigns } = studio;
  const underWay = new Map<string, Promise<unknown>>();

  async function attend<T>(name: string, signal: AbortSignal, work: (campaign: OpenCampaign) => Promise<T>) {
    const { workflowId } = currentWorkflow();
    const note = (trouble: string) =>
      campaigns.change(name, (now) => (now.workflowId === workflowId ? { trouble } : undefined));
    const state = await campaigns.find(name);
    if (state?.workflowId !== workflowId) throw unauthorized();
    try {
      const { OpenCampaign } = await import('./open-campaign.ts');
      return await work(await OpenCampaign.open(studio, state, signal));
    } catch (error) {
      if (!signal.aborted) await note(messageOf(error));
      throw forHistory(error);
    }
  }

  /** An activity that timed out, or was stopped, may still be running beside the one that replaces it. */
  function inTurn<T>(name: string, job: string, work: (campaign: OpenCampaign) => Promise<T>): Promise<T> {
    const key = `${name} ${job}`;
    return discreetly((signal) => {
      const result = (underWay.get(key) ?? Promise.resolve()).then(() => attend(name, signal, work));
      underWay.set(
        key,
        result.then(
          () => {},
          () => {},
        ),
      );
      return result;
    });
  }

  return {
    nextCampaignMove: (name: string): Promise<Move> =>
      inTurn(name, 'next', async (campaign) => (await loadMoves()).nextMove(campaign)),

    workOnCampaign: (name: string, chore: Chore, item: number): Promise<void> =>
      inTurn(name, `${chore} ${item}`, async (campaign) => (await loadMoves()).chores[chore](campaign, item)),

    restCampaign: (name: string): Promise<void> =>
      discreetly(async () => {
        const { workflowId } = currentWorkflow();
        if ((await campaigns.find(name))?.workflowId !== workflowId) return;
        await campaigns.change(name, (now) =>
          now.workflowId === workflowId ? { workflowId: undefined } : undefined,
        );
      }),
  };
}
export type CampaignActivities = ReturnType<typeof createCampaignActivities>;
