import { readdir } from 'node:fs/promises';
import { Campaigns } from '../../activities/optimize/campaign/campaigns.ts';
import { statusOf } from '../../activities/optimize/campaign/status.ts';
import { changesBetween, diffOf } from '../../activities/optimize/harness/changes.ts';
import { getSources, writeSources } from '../../activities/optimize/harness/sources.ts';
import { errorCodeOf } from '../../activities/store/private-files.ts';
import { getArtifact } from '../../activities/store/store.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { LedgerEntry } from '../../artifacts-schema/optimize/attempt.ts';
import { Diagnosis, type Lead } from '../../artifacts-schema/optimize/findings.ts';
import type { CampaignStatus } from '../../artifacts-schema/optimize/status.ts';
import { openStore } from '../open-store.ts';
import { readSettings } from '../settings.ts';

// These use the store directly, so they work with the stack down.

async function open(name: string) {
  const store = await openStore(readSettings());
  return { store, campaign: await new Campaigns(store).read(name) };
}

/** Newest first. */
export async function listCampaigns(): Promise<CampaignStatus[]> {
  const store = await openStore(readSettings());
  return Promise.all((await new Campaigns(store).all()).map((campaign) => statusOf(store, campaign)));
}

export type ShownCampaign = CampaignStatus & { ledger: LedgerEntry[]; queue: Lead[] };

export async function showCampaign(name: string): Promise<ShownCampaign> {
  const { store, campaign } = await open(name);
  const queue = campaign.diagnosis ? (await getArtifact(store, Diagnosis, campaign.diagnosis)).queue : [];
  return { ...(await statusOf(store, campaign)), ledger: campaign.ledger, queue };
}

/** A unified diff: of one attempt's edit, or else from the first harness to the current one. */
export async function campaignDiff(name: string, attempt?: number): Promise<string> {
  const { store, campaign } = await open(name);
  const sources = (hash: string) => getSources(store, campaign.settings, hash);
  if (attempt === undefined)
    return diffOf(changesBetween(await sources(campaign.baselineHarness), await sources(campaign.harness)));
  const { candidate } = [...campaign.ledger, campaign.attempt].find((each) => each?.number === attempt) ?? {};
  if (candidate) return (await store.get(candidate.diff)).toString();
  throw new UsageError(
    `${name} has no attempt ${attempt} with an edit. See "reprise optimize ledger ${name}".`,
  );
}

/** Writes the current harness into a folder that is new or empty, and gives its hash. */
export async function exportHarness(name: string, folder: string): Promise<string> {
  const { store, campaign } = await open(name);
  const isFree = await readdir(folder).then(
    ({ length }) => length === 0,
    (error: unknown) => errorCodeOf(error) === 'ENOENT',
  );
  if (!isFree) throw new UsageError(`${folder} is not an empty folder. Name a new one.`);
  await writeSources(folder, await getSources(store, campaign.settings, campaign.harness));
  return campaign.harness;
}
