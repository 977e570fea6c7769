import type { AgentSetup, Plan } from '../../artifacts-schema/agent.ts';
import type { Point } from '../../artifacts-schema/geometry.ts';
import { modelName, type ModelSetup } from '../../artifacts-schema/model.ts';
import type { Scene } from '../../artifacts-schema/operations/scene.ts';
import { anyText } from '../../artifacts-schema/template.ts';
import { wordsInPixels } from '../../targets/perception/window-words.ts';
import { withCountersFree } from '../compile/patterns.ts';
import type { Budget } from '../models/budget.ts';
import { viewOf } from '../models/computer/view.ts';
import { ModelFailure } from '../models/failure.ts';
import type { Model } from '../models/model.ts';
import type { Prompt } from '../models/provider.ts';
import type { Reading } from '../models/structured.ts';
import type { Session } from '../run/attendance.ts';
import { stateOf } from '../run/route.ts';
import { currentValues } from '../run/run-values.ts';
import { Aims } from './aim.ts';
import { circumstancesOf } from './circumstances.ts';
import { type Ground, needsApproval, tryGrounding } from './grounding.ts';
import { goalAt } from './need.ts';
import { PlanReply, type WantedPlan } from './reply.ts';
import { wantedBy } from './tool-plans.ts';

export type Question = {
  setup: ModelSetup;
  prompt: Prompt;
  scene: Scene;
  prefix: string;
  horizon: number;
  agent: AgentSetup;
  budget: Budget;
};

function groundOf(
  { pack, log: { standing } }: Session,
  aims: Aims,
  { prefix, horizon, agent, budget }: Question,
): Ground {
  const { agency, steps } = standing;
  const goal = goalAt(pack, standing);
  const planned = agency.stepsTaken;
  const isSent = (id: string) =>
    steps.some(({ step, status }) => step === id && status === 'done') ||
    planned.some(({ standsFor }) => standsFor === id);
  return {
    ...{ pack, aims, prefix, goal, values: currentValues(pack, standing), state: stateOf(pack, standing) },
    failed: goal ? undefined : pack.transitions.find(({ id }) => id === agency.trouble?.step),
    // With no pack to say which writes the task has, a second Enter may well be another one.
    committed: agent.solo
      ? []
      : [...pack.transitions.filter(({ id }) => isSent(id)), ...planned.map(({ step }) => step)],
    horizon: Math.min(horizon, (budget.limits.actions ?? Infinity) - budget.actions),
  };
}

/** How a later run would know the untaught window that the plan starts in. */
async function signOf({ steps: [first], windows }: Plan, aims: Aims): Promise<Plan['sign']> {
  const place = aims.scene.windows.find(({ name }) => name === first?.step.window);
  if (!first || !place || !Object.hasOwn(windows, place.name) || /popup|shell/.test(place.window.kind))
    return undefined;
  if (first.step.needs) return { window: place.name, shows: first.step.needs };
  const words = withCountersFree(aims.template(await wordsInPixels(aims.frameOf(place))));
  return words === '' || words === anyText
    ? undefined
    : { window: place.name, shows: [{ kind: 'words', window: place.name, words }] };
}

async function complete({ log, pack }: Session, plan: Plan, aims: Aims): Promise<Plan> {
  const { store, request, standing } = log;
  const { trouble } = standing.agency;
  const failed = pack.transitions.find(({ id }) => id === trouble?.step);
  const [first] = plan.steps;
  const isRisky = plan.steps.some((planned) => needsApproval(planned) && !planned.retargets);
  if (failed && first && isRisky && Object.hasOwn(pack.windows, first.step.window)) {
    const known = { pack, failed, values: currentValues(pack, standing) };
    first.step.needs = await circumstancesOf(store, known, aims, first.step.window);
  }
  for (const planned of plan.steps) {
    planned.step.target = await aims.kept(store, planned.step.target);
    const approved = { runId: request.runId, log: log.head, step: planned.step, windows: plan.windows };
    if ((needsApproval(planned) || plan.caution) && !request.agent?.solo && !request.episode?.isDisposable)
      planned.approval = await store.put(Buffer.from(JSON.stringify(approved)));
  }
  const answers = trouble && withCountersFree(aims.template(trouble.reason));
  return { ...plan, answers, sign: await signOf(plan, aims) };
}

/** Asks for a plan, and once more if that cannot be made into guarded steps. */
export async function obtainPlan(
  session: Session,
  model: Model,
  question: Question,
  signal: AbortSignal,
): Promise<Plan> {
  const { setup, prompt, scene, agent, budget } = question;
  // A goal may still need a look to see it reached.
  if (!goalAt(session.pack, session.log.standing)) budget.allowActions(1);
  const view = setup.computerUse ? undefined : await viewOf(scene.png, setup.coordinates);
  // A tool's points are in the scene's own pixels already.
  const placing = view ?? { locate: (point: Point) => point };
  // The picture is decoded while the model thinks.
  const aiming = Aims.of(scene, placing, currentValues(session.pack, session.log.standing));
  aiming.catch(() => {});
  let plan: Plan | undefined;
  async function check(wanted: Reading<WantedPlan>): Promise<string[]> {
    const ground = groundOf(session, await aiming, question);
    const grounded = 'value' in wanted ? tryGrounding(ground, wanted.value) : wanted;
    if ('faults' in grounded) return grounded.faults;
    ({ plan } = grounded);
    return [];
  }
  const options = { budget, signal };
  if (view) {
    const parts = [...prompt.parts, { text: view.convention }, { image: view.image }];
    await model.ask({ ...prompt, parts }, PlanReply, { ...options, check: (value) => check({ value }) });
  } else {
    const attended = agent.solo === undefined;
    await model.act(
      { ...prompt, screen: scene.png },
      { ...options, check: (said) => check(wantedBy(said, attended)) },
    );
  }
  if (!plan) throw new ModelFailure('malformed', `${modelName(setup)}: it gave no plan.`);
  budget.takeActions(plan.steps.length);
  return complete(session, plan, await aiming);
}
