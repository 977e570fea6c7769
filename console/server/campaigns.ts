import { z } from 'zod';
import { campaignOperations } from '../../artifacts-schema/operations/campaigns.ts';
import { campaignDiff, listCampaigns, showCampaign } from '../../workers/client/campaigns.ts';
import { workflowLink } from '../../workers/client/runs.ts';
import { askUntilAnswered, callStack } from '../../workers/client/session.ts';
import { endpoint, nothing } from './endpoint.ts';
import { keepFollowing } from './following.ts';

const named = campaignOperations.startCampaign.request;

export const campaignApi = {
  campaigns: endpoint(nothing, listCampaigns),
  campaign: endpoint(named, async ({ name }) => {
    const shown = await showCampaign(name);
    return { ...shown, url: shown.workflowId && (await workflowLink(shown.workflowId)) };
  }),
  campaignDiff: endpoint(named.extend({ attempt: z.int().optional() }), ({ name, attempt }) =>
    campaignDiff(name, attempt),
  ),
  startCampaign: endpoint(named, async (request) => {
    await askUntilAnswered(() => callStack('startCampaign', request));
    keepFollowing((options) => callStack('followCampaign', request, options));
  }),
};
