import { setTimeout as delay } from 'node:timers/promises';
import type { AgentSetup, Plan } from '../../artifacts-schema/agent.ts';
import type { Interruption } from '../../artifacts-schema/interruption.ts';
import { modelName, type ModelSetup } from '../../artifacts-schema/model.ts';
import type { Scene } from '../../artifacts-schema/operations/scene.ts';
import { anyText } from '../../artifacts-schema/template.ts';
import { wordsInPixels } from '../../targets/perception/window-words.ts';
import { withCountersFree } from '../compile/patterns.ts';
import { Budget } from '../models/budget.ts';
import { viewOf } from '../models/computer/view.ts';
import { ModelFailure } from '../models/failure.ts';
import type { Models } from '../models/models.ts';
import type { Prompt } from '../models/provider.ts';
import type { Session } from '../run/attendance.ts';
import { stateOf } from '../run/route.ts';
import { currentValues } from '../run/run-values.ts';
import { Aims } from './aim.ts';
import type { Briefings } from './briefing.ts';
import { type Ground, needsApproval, tryGrounding } from './grounding.ts';
import type { Harnesses } from './harnesses.ts';
import { goalAt } from './need.ts';
import { PlanReply } from './reply.ts';
import { digestOf, situationOf, windowsOf } from './situation.ts';
import { halt, unlessStopped, waitFor } from './stopping.ts';

export type Minds = { models: Models; harnesses: Harnesses; briefings: Briefings };

const retryMs = 1000;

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
  if (!first || !place || !Object.hasOwn(windows, place.name) || place.window.kind === 'popup')
    return undefined;
  if (first.step.needs) return { window: place.name, shows: first.step.needs };
  const words = withCountersFree(aims.template(await wordsInPixels(aims.frameOf(place))));
  return words === '' || words === anyText
    ? undefined
    : { window: place.name, shows: [{ kind: 'words', window: place.name, words }] };
}

async function complete({ log }: Session, plan: Plan, aims: Aims): Promise<Plan> {
  const { store, request } = log;
  for (const planned of plan.steps) {
    planned.step.target = await aims.kept(store, planned.step.target);
    const approved = { runId: request.runId, log: log.head, step: planned.step, windows: plan.windows };
    if (needsApproval(planned) && !request.agent?.solo)
      planned.approval = await store.put(Buffer.from(JSON.stringify(approved)));
  }
  return { ...plan, sign: await signOf(plan, aims) };
}

type Question = {
  setup: ModelSetup;
  prompt: Prompt;
  scene: Scene;
  prefix: string;
  horizon: number;
  agent: AgentSetup;
  budget: Budget;
};

async function obtainPlan(
  session: Session,
  models: Models,
  question: Question,
  signal: AbortSignal,
): Promise<Plan> {
  const { setup, prompt, scene, agent, budget } = question;
  const { pack, log } = session;
  const model = await models.open(agent.keyHolder, setup);
  const view = await viewOf(scene.png, setup.coordinates);
  const ground = groundOf(session, await Aims.of(scene, view, currentValues(pack, log.standing)), question);
  let plan: Plan | undefined;
  const check = (reply: PlanReply) => {
    const grounded = tryGrounding(ground, reply);
    if ('faults' in grounded) return grounded.faults;
    ({ plan } = grounded);
    return [];
  };
  const parts = [...prompt.parts, { text: view.convention }, { image: view.image }];
  await model.ask({ ...prompt, parts }, PlanReply, { budget, signal, check });
  if (!plan) throw new ModelFailure('malformed', `${modelName(setup)}: it gave no plan.`);
  budget.takeActions(plan.steps.length);
  return complete(session, plan, ground.aims);
}

async function ask(session: Session, models: Models, question: Question): Promise<Interruption | undefined> {
  const { log, signal } = session;
  const [turnsBefore, callsBefore] = [log.standing.agency.turns.length, question.budget.calls.length];
  const { result, stop } = await unlessStopped(session, (within) =>
    obtainPlan(session, models, question, within).catch((error: unknown) => {
      if (error instanceof ModelFailure) return error;
      throw error;
    }),
  );
  const failure = result instanceof ModelFailure ? result : undefined;
  const hasKey = () => models.open(question.agent.keyHolder, question.setup).then(Boolean, () => false);
  if (failure?.kind === 'keyless')
    return waitFor(session, { kind: 'secret', message: failure.message }, hasKey);
  const calls = question.budget.calls.slice(callsBefore);
  // An attempt that timed out may have been answered meanwhile. The calls are counted whatever becomes of the reply.
  const isWanted =
    !stop && !signal.aborted && !log.standing.ended && log.standing.agency.turns.length === turnsBefore;
  const plan = isWanted && !(result instanceof ModelFailure) ? result : undefined;
  const why = {
    message: failure?.message ?? 'The reply was dropped.',
    passing: !isWanted || failure?.retryable === true,
  };
  await log.append({
    kind: 'consulted',
    calls,
    screen: digestOf(question.scene),
    plan,
    failure: plan ? undefined : why,
  });
  if (stop) return stop;
  if (failure?.kind === 'over-budget') return halt(session, failure.message);
  if (!failure?.retryable) return undefined;
  const pause = (within: AbortSignal) =>
    delay(failure.retryAfterMs ?? retryMs, undefined, { signal: within }).catch(() => {});
  return (await unlessStopped(session, pause)).stop;
}

/** Looks at the screen, and either logs a model's plan or ends the run. It sends no input. */
export async function consult(
  session: Session,
  { models, harnesses, briefings }: Minds,
  agent: AgentSetup,
): Promise<Interruption | undefined> {
  const { pack, log, call, signal, contextFor } = session;
  const { agency } = log.standing;
  const prefix = `plan-${agency.episodes.flat().length + 1}`;
  const wholeDesktop = agent.solo !== undefined;
  const seen = await call(
    'survey',
    { context: await contextFor(undefined), prefix, wholeDesktop },
    { signal },
  );
  if (seen.status === 'interrupted') return seen.interruption;
  if (seen.status !== 'done') return seen.status === 'halted' ? halt(session, seen.reason) : undefined;
  const { scene } = seen;
  const situation = situationOf(pack, log.standing, agent);
  const fast = (situation.need.kind === 'goal' ? agent.run : undefined) ?? agent.recovery;
  const decideFor = ({ coordinates }: ModelSetup) =>
    harnesses.decide(agent.harness, {
      ...situation,
      windows: windowsOf(pack, scene, coordinates),
      screen: digestOf(scene),
      hasStrongModel: agent.strong !== undefined,
    });
  const choice = await decideFor(fast);
  const setup = ('model' in choice && choice.model === 'strong' ? agent.strong : undefined) ?? fast;
  const decision = setup.coordinates === fast.coordinates ? choice : await decideFor(setup);
  if ('stop' in decision) return halt(session, decision.stop);
  const { system, stable, context } = decision;
  const prompt = {
    purpose: situation.need.kind,
    system,
    stable: [...(agent.solo ? await briefings.of(agent.solo.evidence) : []), { text: stable }],
    parts: [{ text: context }],
  };
  const budget = new Budget(agent.limits, { calls: agency.calls, actions: agency.stepsTaken.length });
  return ask(session, models, {
    setup,
    prompt,
    scene,
    prefix,
    horizon: situation.task.horizon,
    agent,
    budget,
  });
}
