import type { Campaign } from '../../../artifacts-schema/optimize/campaign.ts';
import { type Pass, PassResults, type Rollout } from '../../../artifacts-schema/optimize/rollout.ts';
import { getArtifact, putArtifact, type Store } from '../../store/store.ts';

export const duePasses = ({ plan, passes }: Campaign): Pass[] =>
  plan?.passes.filter(({ id }) => !passes[id]) ?? [];

export const resultsOf = ({ harness }: Pass, rollouts: Rollout[]): PassResults => ({
  format: 'reprise.campaign-pass',
  version: 1,
  harness,
  rollouts,
});

/** In the order of the pass's tasks, which is how a gate knows them. */
export const putPass = (store: Store, pass: Pass, rollouts: Rollout[]) =>
  putArtifact(
    store,
    PassResults,
    resultsOf(
      pass,
      pass.tasks.map((task) => rollouts.find((each) => each.task === task)!),
    ),
  );

export async function readPass(store: Store, { passes }: Campaign, id: string): Promise<Rollout[]> {
  const hash = passes[id];
  return hash ? (await getArtifact(store, PassResults, hash)).rollouts : [];
}

export const readPasses = async (store: Store, campaign: Campaign, ids: string[]): Promise<Rollout[]> =>
  (await Promise.all(ids.map((id) => readPass(store, campaign, id)))).flat();

export const countRollouts = async (store: Store, campaign: Campaign, ids: string[]): Promise<number> =>
  (await readPasses(store, campaign, ids)).length;

export const runsByTask = async (
  store: Store,
  campaign: Campaign,
  ids: string[],
): Promise<Map<string, Rollout[]>> => Map.groupBy(await readPasses(store, campaign, ids), ({ task }) => task);

export const baselineRuns = (store: Store, campaign: Campaign): Promise<Map<string, Rollout[]>> =>
  runsByTask(store, campaign, campaign.baseline ?? []);
