import { setTimeout as delay } from 'node:timers/promises';
import type { AgentSetup } from '../../artifacts-schema/agent.ts';
import type { Interruption } from '../../artifacts-schema/interruption.ts';
import type { ModelSetup } from '../../artifacts-schema/model.ts';
import { withShare } from '../batch/model-shares.ts';
import { Budget } from '../models/budget.ts';
import { ModelFailure } from '../models/failure.ts';
import type { Models } from '../models/models.ts';
import type { Session } from '../run/attendance.ts';
import type { Briefings } from './briefing.ts';
import type { Harnesses } from './harnesses.ts';
import { obtainPlan, type Question } from './planning.ts';
import { digestOf, situationOf, windowsOf } from './situation.ts';
import { halt, unlessStopped, waitFor } from './stopping.ts';

export type Minds = { models: Models; harnesses: Harnesses; briefings: Briefings };

const retryMs = 1000;

async function ask(session: Session, models: Models, question: Question): Promise<Interruption | undefined> {
  const { log, signal } = session;
  const { agent, setup, budget } = question;
  const open = () => models.open(agent.keyHolder, setup);
  const [turnsBefore, callsBefore] = [log.standing.agency.turns.length, budget.calls.length];
  const { result, stop } = await unlessStopped(session, (within) =>
    withShare(log.store, agent, budget, async () =>
      obtainPlan(session, await open(), question, within),
    ).catch((error: unknown) => {
      if (error instanceof ModelFailure) return error;
      throw error;
    }),
  );
  const failure = result instanceof ModelFailure ? result : undefined;
  const hasKey = () => open().then(Boolean, () => false);
  if (failure?.kind === 'keyless')
    return waitFor(session, { kind: 'secret', message: failure.message }, hasKey);
  const calls = budget.calls.slice(callsBefore);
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
  const wholeDesktop = agent.solo !== undefined || agent.wholeDesktop === true;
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
  const decideFor = ({ coordinates, computerUse }: ModelSetup) =>
    harnesses.decide(agent.harness, {
      ...situation,
      windows: windowsOf(pack, scene, coordinates),
      screen: digestOf(scene),
      computerUse,
      hasStrongModel: agent.strong !== undefined,
    });
  const choice = await decideFor(fast);
  const setup = ('model' in choice && choice.model === 'strong' ? agent.strong : undefined) ?? fast;
  const decision = setup === fast ? choice : await decideFor(setup);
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
