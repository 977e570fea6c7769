import type { AgentSetup } from '../../../artifacts-schema/agent.ts';
import type { EpisodeResult, EpisodeSpec } from '../../../artifacts-schema/episode.ts';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import type { Move } from '../../../artifacts-schema/optimize/campaign.ts';
import { type Pass, PassResults } from '../../../artifacts-schema/optimize/rollout.ts';
import { Pack } from '../../../artifacts-schema/pack.ts';
import { Task } from '../../../artifacts-schema/task.ts';
import { untaughtPack } from '../../agent/untaught.ts';
import { readResults, scheduled } from '../../evaluate/episodes.ts';
import type { Evaluation } from '../../evaluate/evaluations.ts';
import { specOfTask } from '../../evaluate/specs.ts';
import { getArtifact, putArtifact } from '../../store/store.ts';
import type { OpenCampaign } from '../campaign/open-campaign.ts';
import { rolloutOfEpisode } from './episode-rollout.ts';
import { duePasses, putPass, resultsOf } from './results.ts';

const keyOf = ({ id }: Pass) => `passes/${id}`;
const madeOf = async (campaign: OpenCampaign, pass: Pass) =>
  (await campaign.recall(PassResults, keyOf(pass)))?.rollouts ?? [];

/** Keeps each scored episode, and closes each pass that is whole. An episode's condition is its pass. */
async function harvest(campaign: OpenCampaign, evaluation: Evaluation): Promise<EpisodeResult[]> {
  const results = (await readResults(campaign.store, evaluation)).filter((result) => result !== undefined);
  const lost: EpisodeResult[] = [];
  for (const pass of duePasses(campaign.state)) {
    const rollouts = await madeOf(campaign, pass);
    for (const result of results.filter(({ condition }) => condition === pass.id)) {
      const task = scheduled(evaluation.plan, result.number)!.spec.case;
      if (rollouts.some((made) => made.task === task)) continue;
      const rollout = await rolloutOfEpisode(campaign, task, result);
      if (rollout) rollouts.push(rollout);
      else lost.push(result);
    }
    await campaign.remember(PassResults, keyOf(pass), resultsOf(pass, rollouts));
    if (rollouts.length < pass.tasks.length) continue;
    const hash = await putPass(campaign.store, pass, rollouts);
    await campaign.change(({ passes }) => ({ passes: { ...passes, [pass.id]: hash } }));
  }
  return lost;
}

async function specOf(
  { store, tasks }: OpenCampaign,
  agent: AgentSetup,
  pass: Pass,
  task: string,
): Promise<EpisodeSpec> {
  const card = [...tasks.search, ...tasks.validation, ...tasks.test].find((each) => each.task === task);
  const definition = await getArtifact(store, Task, card!.definition!);
  const pack = untaughtPack(definition.instruction, 'x11', {});
  const subject = { name: pack.name, revision: await putArtifact(store, Pack, pack), values: {} };
  const player = { kind: 'run', ...subject, agent: { ...agent, harness: pass.harness } } as const;
  return { ...(await specOfTask(store, definition, pass.id, player)), case: task };
}

async function openMissing(campaign: OpenCampaign, agent: AgentSetup): Promise<Move> {
  const { studio, state, settings } = campaign;
  const specs: EpisodeSpec[] = [];
  for (const pass of duePasses(state)) {
    const made = new Set((await madeOf(campaign, pass)).map(({ task }) => task));
    for (const task of pass.tasks.filter((each) => !made.has(each)))
      specs.push(await specOf(campaign, agent, pass, task));
  }
  // A task's runs come together, so that the two harnesses meet the same state of the provider and the machine.
  const schedule = [...Map.groupBy(specs.keys(), (spec) => specs[spec]?.case).values()]
    .flat()
    .map((spec) => ({ spec, repetition: 1 }));
  const evaluations = state.evaluations + 1;
  const id = `campaign-${state.name}-rollouts-${evaluations}`;
  // The id is taken first, so that it is never given to two plans.
  await campaign.change(({ plan, workflowId }) => ({
    evaluations,
    plan: plan && { ...plan, evaluation: id, openedBy: workflowId },
  }));
  const { sandboxes } = settings.rollout;
  await studio.openRollouts(studio.callerOf(state.name), {
    id,
    name: state.name,
    specs,
    schedule,
    sandboxes,
  });
  return { kind: 'evaluate', id };
}

/** An episode that was lost to infrastructure is made again, until an evaluation loses every one. */
export async function evaluate(campaign: OpenCampaign, agent: AgentSetup): Promise<Move | undefined> {
  const { evaluation: id, openedBy } = campaign.state.plan ?? {};
  const last = id === undefined ? undefined : await campaign.studio.evaluations.find(id);
  const isOwn = openedBy === campaign.state.workflowId;
  if (isOwn && last?.state.status === 'planned') return { kind: 'evaluate', id: last.id };
  const lost = last ? await harvest(campaign, last) : [];
  if (duePasses(campaign.state).length === 0) return undefined;
  if (isOwn && last?.state.status === 'stopped') return { kind: 'rest' };
  if (isOwn && lost.length === last?.plan.schedule.length)
    throw new UsageError(`The rollouts of ${last.id} were lost to infrastructure. ${lost[0]?.reason}`);
  return openMissing(campaign, agent);
}
