import { UsageError } from '../../../artifacts-schema/errors.ts';
import type { Attempt, Edits, Proposal } from '../../../artifacts-schema/optimize/attempt.ts';
import { closed } from '../campaign/ledger.ts';
import type { OpenCampaign } from '../campaign/open-campaign.ts';
import { changesBetween, diffOf } from '../harness/changes.ts';
import { checkEdits } from '../harness/checks.ts';
import { cardOf, putSources, shownOf, type Sources, textOf, withEdits } from '../harness/sources.ts';
import { leadsOf } from './brief.ts';

const fewestWords = 8;
const mostDropsInARow = 3;
const longestReport = 20_000;

const rolledBack = ({ state }: OpenCampaign) =>
  state.ledger.filter(({ outcome, base }) => outcome === 'rolled_back' && base === state.harness);

async function proposalFaults(campaign: OpenCampaign, proposal: Proposal): Promise<string[]> {
  const { targets, locations, predictions, priorAttempts = [] } = proposal;
  const leads = (await leadsOf(campaign)).filter(({ id }) => targets.includes(id));
  const sources = shownOf(await campaign.sources(campaign.state.harness), campaign.settings.harness);
  const isAnswered = ({ number }: Attempt) =>
    priorAttempts.some(
      ({ attempt, response }) => attempt === number && response.split(/\s+/).length >= fewestWords,
    );
  return [
    ...targets.filter((id) => !leads.some((lead) => lead.id === id)).map((id) => `There is no lead ${id}.`),
    ...locations
      .filter(({ path, anchor }) => !textOf(sources, path)?.includes(anchor))
      .map(({ path, anchor }) => `${path} does not hold the text ${JSON.stringify(anchor)}.`),
    ...predictions
      .flatMap(({ tasks }) => tasks)
      .filter((task) => !leads.some(({ tasks }) => tasks.includes(task)))
      .map((task) => `${task} is not a task of the leads that it targets.`),
    ...(predictions.some(({ required = true }) => required)
      ? []
      : ['At least one prediction must be required.']),
    ...rolledBack(campaign)
      .filter((entry) => !isAnswered(entry))
      .map(
        ({ number }) =>
          `priorAttempts must say, in ${fewestWords} words or more, how this differs from attempt ${number}.`,
      ),
  ];
}

/** It uses no attempt. A person is asked when the Engineer gets nowhere, since nothing else would end that. */
export async function drop(campaign: OpenCampaign, reason: string): Promise<void> {
  await campaign.change(await closed(campaign.store, campaign.state, { outcome: 'dropped', reason }));
  const { ledger } = campaign.state;
  const drops = ledger.length - 1 - ledger.findLastIndex(({ outcome }) => outcome !== 'dropped');
  if (drops % mostDropsInARow === 0)
    throw new UsageError(
      `The Engineer made no valid edit in ${mostDropsInARow} tries. The ledger has their faults.`,
    );
}

export async function sendBack(campaign: OpenCampaign, faults: string[]): Promise<string[]> {
  const {
    attempt,
    settings: { engineer },
  } = campaign;
  await campaign.change({ attempt: { ...attempt, repairs: [...attempt.repairs, faults.slice(0, 20)] } });
  if (engineer.backend !== 'brief' && attempt.repairs.length >= engineer.repairs)
    await drop(campaign, 'Its repairs were used up.');
  return faults;
}

/** Freezes it, or says what is wrong with it. */
export async function handInProposal(campaign: OpenCampaign, proposal: Proposal): Promise<string[]> {
  if (campaign.attempt.proposal) return ['The proposal is frozen, and cannot be changed.'];
  const faults = await proposalFaults(campaign, proposal);
  if (faults.length > 0) return sendBack(campaign, faults);
  await campaign.change({ attempt: { ...campaign.attempt, proposal } });
  return [];
}

/** Otherwise the same edit could be raced until it was lucky. */
async function repeatFaults(campaign: OpenCampaign, sources: Sources): Promise<string[]> {
  for (const { number, candidate } of rolledBack(campaign)) {
    const changes = candidate && changesBetween(await campaign.sources(candidate.harness), sources);
    if (changes?.every(({ path }) => path === cardOf(campaign.settings)))
      return [`L0: This is the edit of attempt ${number}, which was rolled back.`];
  }
  return [];
}

/** An edit that passes L0 and L1 becomes the candidate, and from then on the attempt counts. */
export async function handInEdit(campaign: OpenCampaign, edits: Edits, report: string): Promise<string[]> {
  const { store, settings, attempt } = campaign;
  const base = await campaign.sources(attempt.base);
  const sources = withEdits(base, edits);
  const faults = [...(await checkEdits(campaign, edits)), ...(await repeatFaults(campaign, sources))];
  if (faults.length > 0) return sendBack(campaign, faults);
  const candidate = {
    harness: await putSources(store, settings, sources),
    diff: await store.put(Buffer.from(diffOf(changesBetween(base, sources)))),
    report: report.trim().slice(0, longestReport),
  };
  await campaign.change({ attempt: { ...attempt, candidate } });
  return [];
}
