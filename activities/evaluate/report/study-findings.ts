import { UsageError } from '../../../artifacts-schema/errors.ts';
import { StudyManifest } from '../../../artifacts-schema/study/manifest.ts';
import { isLoopback } from '../../models/setup.ts';
import { getArtifact, type Store } from '../../store/store.ts';
import { readRows } from '../episodes.ts';
import type { Evaluation } from '../evaluations.ts';
import type { Findings } from './analyse.ts';
import { tidy } from './tidy.ts';

/** Nothing can tell a local model from a stand-in, so the reader is told where the answers came from. */
function modelCaveats({ plan }: Evaluation): string[] {
  const setups = plan.specs.flatMap(({ player }) => (player.kind === 'run' && player.agent?.recovery) || []);
  if (setups.some(({ replayFrom }) => replayFrom))
    return ["The model's answers were replayed from a recording. These are not findings."];
  if (!setups.some(({ endpoint }) => isLoopback(endpoint))) return [];
  return ['The model was served from this machine. If that was a stand-in, these are not findings.'];
}

/** A suite's run has no manifest, and can be analysed all the same. */
export async function findingsOf(store: Store, evaluation: Evaluation): Promise<Findings> {
  const { id, plan, state } = evaluation;
  const manifest = plan.manifest ? await getArtifact(store, StudyManifest, plan.manifest) : undefined;
  const episodes = (await readRows(store, evaluation)).map(tidy);
  const isUnpriced = episodes.some(({ model_calls, cost_usd }) => model_calls && cost_usd === undefined);
  const isPriced = !isUnpriced && episodes.some(({ cost_usd }) => cost_usd !== undefined);
  const heading = {
    ...{ id, name: plan.name, title: manifest?.title ?? plan.name, status: state.status },
    ...{ manifest: plan.manifest, spentUsd: isPriced ? state.spentUsd : null },
  };
  return { heading, episodes, manifest, caveats: modelCaveats(evaluation) };
}

/** Result trees as further conditions of a study, whose tasks they name by their files' ids. */
export function withTrees(own: Findings, trees: Findings): Findings {
  const taken = new Set(own.episodes.map(({ condition }) => condition));
  const clash = trees.episodes.find(({ condition }) => taken.has(condition));
  if (clash)
    throw new UsageError(
      `The study has a condition "${clash.condition}" already. Give the tree another label, as LABEL=FOLDER.`,
    );
  const tasks = new Map(
    own.manifest?.tasks.map(({ id, family, source }) => [source?.id, { task: id, family }]),
  );
  const added = trees.episodes.map((found) => ({
    ...found,
    ...tasks.get(found.task.split('/').at(-1)),
    episode: own.episodes.length + found.episode,
  }));
  const apart =
    'The result trees were not interleaved with the study, so anything that changed in between is in their differences.';
  return {
    ...own,
    episodes: [...own.episodes, ...added],
    caveats: [...(own.caveats ?? []), apart, ...(trees.caveats ?? [])],
  };
}
