import { Judgement } from '../../../artifacts-schema/optimize/attempt.ts';
import type { Move } from '../../../artifacts-schema/optimize/campaign.ts';
import type { GateVerdict } from '../../../artifacts-schema/optimize/gate.ts';
import type { Pass, Rollout } from '../../../artifacts-schema/optimize/rollout.ts';
import { RunEvidence } from '../evidence/run-evidence.ts';
import { isBorneOut, validate } from '../roles/validator.ts';
import { obtain } from '../rollouts/passes.ts';
import { baselineRuns, readPass, runsByTask } from '../rollouts/results.ts';
import { tasksOf } from '../splits/task-set.ts';
import { closed, passPrefixOf } from './ledger.ts';
import type { OpenCampaign } from './open-campaign.ts';

/** `ours` are the ids of the candidate's passes. */
type Race = { ours: string[] } & ({ due: Pass[] } | { verdict: GateVerdict });

const requiredOf = ({ attempt }: OpenCampaign) =>
  attempt.proposal?.predictions.filter(({ required = true }) => required) ?? [];

/** The Validator hears each required prediction on each of its tasks. */
const hearingsOf = (campaign: OpenCampaign) =>
  requiredOf(campaign).flatMap((prediction) =>
    [...new Set(prediction.tasks)].map((task) => ({ prediction, task })),
  );

const keyOf = ({ attempt }: OpenCampaign, item: number) => `attempt-${attempt.number}/judgement-${item}`;

/** The gate is a pure function of the rollouts, so it is run from its start on those that there are. */
async function race(campaign: OpenCampaign): Promise<Race> {
  const { store, state, settings, tasks, attempt } = campaign;
  const measures = (runs: Rollout[]) => runs.map(({ measure }) => measure);
  const gate = campaign.studio.gates[settings.gate].judge({
    search: tasksOf(tasks.search),
    validation: tasksOf(tasks.validation),
    baseline: new Map([...(await baselineRuns(store, state))].map(([task, runs]) => [task, measures(runs)])),
    predicted: [...new Set(hearingsOf(campaign).map(({ task }) => task))],
    repeats: settings.repeats,
    costLimit: settings.costLimit,
  });
  const harnesses = { candidate: attempt.candidate!.harness, incumbent: attempt.base };
  const ours: string[] = [];
  for (let turn = gate.next(), count = 0; ;) {
    if (turn.done) return { ours, verdict: turn.value };
    const passes = turn.value.map(({ side, tasks }) => ({
      id: `${passPrefixOf(attempt)}${++count}-${side}`,
      harness: harnesses[side],
      tasks,
    }));
    if (passes.some(({ id }) => !state.passes[id])) return { ours, due: passes };
    ours.push(...passes.filter(({ harness }) => harness === harnesses.candidate).map(({ id }) => id));
    turn = gate.next(
      await Promise.all(passes.map(async ({ id }) => measures(await readPass(store, state, id)))),
    );
  }
}

export async function hear(campaign: OpenCampaign, item: number): Promise<void> {
  const { store, state, settings } = campaign;
  const { prediction, task } = hearingsOf(campaign)[item] ?? {};
  const card = campaign.tasks.search.find((each) => each.task === task);
  if (!prediction || !card || (await campaign.recall(Judgement, keyOf(campaign, item)))) return;
  const ask = await campaign.askerOf('validator');
  const evidenceIn = (runs: Map<string, Rollout[]>) =>
    Promise.all(
      (runs.get(card.task) ?? []).slice(0, settings.repeats).map((run) => RunEvidence.of(store, run)),
    );
  const hearing = {
    ...{ prediction, card, old: await evidenceIn(await baselineRuns(store, state)) },
    new: await evidenceIn(await runsByTask(store, state, (await race(campaign)).ours)),
  };
  await campaign.remember(Judgement, keyOf(campaign, item), await validate(ask, hearing));
}

/** The Validator is heard whatever the gate says, since the next attempt learns from both. */
export async function contest(campaign: OpenCampaign): Promise<Move | void> {
  const raced = await race(campaign);
  if ('due' in raced) return obtain(campaign, raced.due);
  const hearings = hearingsOf(campaign);
  const heard = await Promise.all(
    hearings.map((_, item) => campaign.recall(Judgement, keyOf(campaign, item))),
  );
  if (heard.includes(undefined))
    return { kind: 'validate', items: heard.flatMap((each, item) => (each ? [] : [item])) };
  const behaviour = requiredOf(campaign).map((prediction) => {
    const tasks = heard.flatMap((each, item) =>
      each && hearings[item]?.prediction === prediction ? [each] : [],
    );
    return { statement: prediction.statement, passed: isBorneOut(tasks), tasks };
  });
  const { verdict: gate, ours } = raced;
  const behaves = behaviour.every(({ passed }) => passed);
  const reason = `${gate.reason} ${behaves ? 'Its predictions were borne out.' : 'A required prediction was not borne out.'}`;
  const outcome = behaves && gate.failed.length === 0 ? 'promoted' : 'rolled_back';
  const ending = await closed(campaign.store, campaign.state, { outcome, reason, gate, behaviour });
  const promotion = {
    harness: campaign.attempt.candidate?.harness,
    baseline: campaign.studio.gates[campaign.settings.gate].keepsWinningRuns ? ours : undefined,
    diagnosis: undefined,
  };
  return campaign.change({ ...ending, ...(outcome === 'promoted' && promotion) });
}
