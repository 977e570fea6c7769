import { UsageError } from '../../../artifacts-schema/errors.ts';
import type { Move } from '../../../artifacts-schema/optimize/campaign.ts';
import { Analysis, Category, Clusters, Diagnosis } from '../../../artifacts-schema/optimize/findings.ts';
import { roundOf } from '../../../artifacts-schema/optimize/status.ts';
import { putArtifact } from '../../store/store.ts';
import { RunEvidence } from '../evidence/run-evidence.ts';
import { cardOf, textOf } from '../harness/sources.ts';
import { analyze } from '../roles/analyst.ts';
import { cluster, queueOf } from '../roles/clusterer.ts';
import { baselineRuns } from '../rollouts/results.ts';
import type { OpenCampaign } from './open-campaign.ts';

// An analysis is known by its task's place in Search, and a clustering by its category's place among the 17.
const keyOf = ({ state }: OpenCampaign, kind: 'analysis' | 'clusters', item: number) =>
  `round-${roundOf(state)}/${kind}-${item}`;

async function analysesOf(campaign: OpenCampaign): Promise<{ item: number; analysis?: Analysis }[]> {
  const runs = await baselineRuns(campaign.store, campaign.state);
  const failing = campaign.tasks.search.flatMap(({ task }, item) =>
    runs.get(task)?.some(({ measure }) => measure.score === 0) ? [item] : [],
  );
  return Promise.all(
    failing.map(async (item) => ({
      item,
      analysis: await campaign.recall(Analysis, keyOf(campaign, 'analysis', item)),
    })),
  );
}

export async function analyzeTask(campaign: OpenCampaign, item: number): Promise<void> {
  const { store, state, settings } = campaign;
  const [card, key] = [campaign.tasks.search[item], keyOf(campaign, 'analysis', item)];
  if (!card || (await campaign.recall(Analysis, key))) return;
  const ask = await campaign.askerOf('analyst');
  const runs = [];
  for (const rollout of (await baselineRuns(store, state)).get(card.task) ?? [])
    runs.push({ score: rollout.measure.score, evidence: await RunEvidence.of(store, rollout) });
  const harnessCard = textOf(await campaign.sources(state.harness), cardOf(settings)) ?? '';
  await campaign.remember(Analysis, key, await analyze(ask, harnessCard, { card, runs }));
}

export async function clusterCategory(campaign: OpenCampaign, item: number): Promise<void> {
  const key = keyOf(campaign, 'clusters', item);
  if (await campaign.recall(Clusters, key)) return;
  const findings = (await analysesOf(campaign))
    .flatMap(({ analysis }) => analysis?.findings ?? [])
    .filter(({ category }) => category === Category.options[item]);
  await campaign.remember(Clusters, key, await cluster(await campaign.askerOf('clusterer'), findings));
}

/** A rollback keeps the diagnosis, since the harness is the same. */
export async function diagnose(campaign: OpenCampaign): Promise<Move | void> {
  const wanted = await analysesOf(campaign);
  const analyses = wanted.flatMap(({ analysis }) => analysis ?? []);
  if (analyses.length < wanted.length)
    return { kind: 'analyze', items: wanted.filter(({ analysis }) => !analysis).map(({ item }) => item) };
  if (analyses.length > 0 && analyses.every(({ status }) => status === 'dropout')) {
    // That says nothing of the harness, so it must not stop the campaign for good.
    for (const { item } of wanted)
      await campaign.remember(Analysis, keyOf(campaign, 'analysis', item), undefined);
    throw new UsageError(
      `The Analyst gave no finding that the runs bear out. ${analyses[0]?.dropped[0] ?? 'Its replies were unusable.'}`,
    );
  }
  const found = analyses.flatMap(({ findings }) => findings.map(({ category }) => category));
  const items = Category.options.flatMap((category, item) => (found.includes(category) ? [item] : []));
  const clusters = await Promise.all(
    items.map((item) => campaign.recall(Clusters, keyOf(campaign, 'clusters', item))),
  );
  if (clusters.includes(undefined))
    return { kind: 'cluster', items: items.filter((_, index) => !clusters[index]) };
  const queue = queueOf(clusters.filter((each) => each !== undefined));
  const diagnosis = { format: 'reprise.campaign-diagnosis', version: 1, analyses, queue } as const;
  return campaign.change({
    diagnosis: await putArtifact(campaign.store, Diagnosis, diagnosis),
    stopped: queue.length === 0 ? 'nothing_to_fix' : undefined,
  });
}
