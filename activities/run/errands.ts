import type { Interruption } from '../../artifacts-schema/interruption.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { canVerify } from '../../artifacts-schema/can-verify.ts';
import type { Errand, Session } from './attendance.ts';
import { noteBaseline } from './checking.ts';
import { endsRoutine, remedyFor } from './diversions.ts';
import { pickUp } from './picking-up.ts';
import { restart, stepsAhead } from './next-move.ts';
import { isOver, progressOf } from './progress.ts';
import { exitsOf } from './route.ts';
import { contextWithSigns, meet } from './setbacks.ts';

// Each of these looks at the log first, and does nothing unless it is what the run has to do next.

function nextSteps({ pack, log }: Session): Step[] {
  return progressOf(pack, log).status === 'ready' ? exitsOf(pack, log.standing) : [];
}

export const begin: Errand = async (session) => {
  const { log, pack, call, signal } = session;
  if (progressOf(pack, log).status !== 'starting') return undefined;
  const context = await contextWithSigns(session);
  const { launch } = pack.routines;
  const environment = await session.launchEnvironment();
  const begun = await call(
    'begin',
    {
      context,
      launch,
      environment,
      abandon: log.request.abandon,
      loggedIn: log.standing.returnedFrom === 'log-in',
    },
    { signal },
  );
  if (begun.status !== 'done') return meet(session, begun, 'before the first step');
  // Only now, since an application may write its files as it starts.
  await noteBaseline(session);
  return undefined;
};

const look = async (session: Session, steps: Step[]) =>
  session.call(
    'choose',
    { context: await contextWithSigns(session, steps), steps },
    { signal: session.signal },
  );

export const choose: Errand = async (session) => {
  const steps = nextSteps(session);
  if (steps.length < 2) return undefined;
  const reply = await look(session, steps);
  if (reply.status === 'halted' && session.log.standing.isRecoverable && !session.signal.aborted) {
    await session.log.append({ kind: 'stalled', reason: reply.reason });
    return undefined;
  }
  if (reply.status !== 'done') return meet(session, reply, `in the state "${steps[0]?.from}"`);
  await session.log.append({ kind: 'chosen', step: reply.step }, () => nextSteps(session).length > 1);
  return undefined;
};

async function rehearse(session: Session, step: Step): Promise<Interruption | undefined> {
  const name = `step ${step.id} (${step.summary})`;
  const reply = await look(session, [step]);
  if (reply.status !== 'done') return meet(session, reply, `at ${name}`);
  const reason = `This was a rehearsal. It stopped before ${name}, whose guard passed.`;
  await session.log.append({ kind: 'ended', cause: 'rehearsed', reason });
  return undefined;
}

export async function perform(
  session: Session,
  step: Step,
  visit: number,
): Promise<Interruption | undefined> {
  const { log, pack, call, signal } = session;
  const { id, summary, commits, to, action } = step;
  const key = { step: id, visit, summary, commits };
  const isDue = () => !isOver(log.standing) && log.standing.nextVisitTo(id) === visit;
  const commit = stepsAhead(pack, step).find((other) => other.commits);
  const context = await contextWithSigns(session, commit ? [step, commit] : [step]);
  // A verifier takes any other write for a stray one. So rows fill their forms side by side, and save in turn.
  if (commits && log.request.sharesData && pack.verifiers.some(canVerify) && !log.standing.hasCommitted) {
    await session.awaitData();
    await noteBaseline(session);
  }
  const inDoubt = log.standing.steps.some((taken) => taken.step === id && taken.status === 'unknown');
  if (commits && !inDoubt && !(await log.append({ kind: 'committing', ...key }, isDue))) return undefined;

  const verifiedNext = pack.states[to]?.terminal === 'success' && pack.verifiers.some(canVerify);
  const reply = await call(
    'step',
    { context, step, visit, verifiedNext, commitAhead: commit?.effects },
    { signal },
  );
  const keep = (png?: Uint8Array) => png && log.store.put(png);
  const [audit, before, after] = await Promise.all([
    call('auditHead', {}),
    keep(reply.frames.before),
    keep(reply.frames.after),
  ]);
  const { verdict, report } = reply;
  await log.append(
    {
      kind: 'step',
      ...key,
      to,
      returns: endsRoutine(pack, to),
      action,
      verdict,
      report,
      frames: { before, after },
      audit,
    },
    () => log.standing.nextVisitTo(id) === visit,
  );
  if (verdict.status === 'halted' && log.standing.nextVisitTo(id) === visit) {
    const { gone, reason } = verdict;
    const wayOn = gone ? restart(pack, log.standing, reason) : remedyFor(pack, log.standing, id, reason);
    if (wayOn) await log.append(wayOn);
  }
  return verdict.status === 'interrupted' || verdict.status === 'diverted'
    ? meet(session, verdict, `at ${id}`)
    : undefined;
}

export const take =
  (stepId: string, visit: number): Errand =>
  async (session) => {
    const [step, another] = nextSteps(session);
    if (another || step?.id !== stepId || session.log.standing.nextVisitTo(stepId) !== visit)
      return undefined;
    const standing = await pickUp(session, step);
    if (standing !== 'same') return standing;
    return step.commits && session.log.request.rehearse
      ? rehearse(session, step)
      : perform(session, step, visit);
  };

export const outlastPause: Errand = async ({ log, call, signal }) => {
  const reply = await call('waitUntilClear', { lease: log.request.holder }, { signal });
  return reply.status === 'clear' ? undefined : reply.interruption;
};
