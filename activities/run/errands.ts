import type { Interruption } from '../../artifacts-schema/interruption.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { Baseline } from '../../artifacts-schema/verdict.ts';
import { canVerify } from '../../artifacts-schema/verifier.ts';
import { getArtifact, putArtifact } from '../store/store.ts';
import { judgeData, judgeRun, takeBaseline } from '../verify/judge.ts';
import type { Errand, Session } from './attendance.ts';
import { isOver, progressOf } from './progress.ts';
import { exitsOf } from './route.ts';
import { verifiersFor } from './run-values.ts';

// Each of these looks at the log first, and does nothing unless it is what the run has to do next.

type Setback = { status: 'halted'; reason: string } | { status: 'interrupted'; interruption: Interruption };

async function meet(
  { log, signal }: Session,
  setback: Setback,
  when: string,
): Promise<Interruption | undefined> {
  if (setback.status === 'interrupted') return setback.interruption;
  signal.throwIfAborted();
  await log.append({ kind: 'ended', cause: 'halted', reason: `Halted ${when}: ${setback.reason}` });
  return undefined;
}

function nextSteps({ pack, log }: Session): Step[] {
  return log.standing.baseline && progressOf(pack, log).status === 'ready' ? exitsOf(pack, log.standing) : [];
}

const hasCommitted = ({ log }: Session) => log.standing.steps.some(({ commits }) => commits);

/** Never after a commit, whose write it would hide. */
async function noteBaseline(session: Session): Promise<void> {
  const { log, pack, call, signal, contextFor } = session;
  const seen = await takeBaseline(call, {
    verifiers: verifiersFor(pack, log.standing),
    context: await contextFor(undefined),
    signal,
  });
  if (seen.status !== 'done') {
    await meet(session, seen, 'because the result could not be checked');
    return;
  }
  const baseline = await putArtifact(log.store, Baseline, seen.baseline);
  await log.append({ kind: 'begun', baseline }, () =>
    log.request.sharesData ? !hasCommitted(session) : !log.standing.baseline,
  );
}

export const begin: Errand = async (session) => {
  const { log, pack, call, signal, contextFor } = session;
  if (log.standing.baseline) return undefined;
  const context = await contextFor(undefined);
  const { launch } = pack.routines;
  const environment = await session.launchEnvironment();
  const begun = await call(
    'begin',
    { context, launch, environment, abandon: log.request.abandon },
    { signal },
  );
  if (begun.status !== 'done') return meet(session, begun, 'before the first step');
  // Only now, since an application may write its files as it starts.
  await noteBaseline(session);
  return undefined;
};

const look = async ({ call, contextFor, signal }: Session, steps: Step[]) =>
  call('choose', { context: await contextFor(steps), steps }, { signal });

export const choose: Errand = async (session) => {
  const steps = nextSteps(session);
  if (steps.length < 2) return undefined;
  const reply = await look(session, steps);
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

async function perform(session: Session, step: Step, visit: number): Promise<Interruption | undefined> {
  const { log, pack, call, signal, contextFor } = session;
  const { id, summary, commits, to, action } = step;
  const key = { step: id, visit, summary, commits };
  const isDue = () => !isOver(log.standing) && log.standing.nextVisitTo(id) === visit;
  const context = await contextFor(step);
  // A verifier takes any other write for a stray one. So rows fill their forms side by side, and save in turn.
  if (commits && log.request.sharesData && pack.verifiers.some(canVerify) && !hasCommitted(session)) {
    await session.awaitData();
    await noteBaseline(session);
  }
  if (commits && !log.standing.doubt && !(await log.append({ kind: 'committing', ...key }, isDue)))
    return undefined;

  const verifiedNext = pack.states[to]?.terminal === 'success' && pack.verifiers.some(canVerify);
  const reply = await call('step', { context, step, visit, verifiedNext }, { signal });
  const keep = (png?: Uint8Array) => png && log.store.put(png);
  const [audit, before, after] = await Promise.all([
    call('auditHead', {}),
    keep(reply.frames.before),
    keep(reply.frames.after),
  ]);
  const { verdict, report } = reply;
  await log.append(
    { kind: 'step', ...key, to, action, verdict, report, frames: { before, after }, audit },
    () => log.standing.nextVisitTo(id) === visit,
  );
  return verdict.status === 'interrupted' ? verdict.interruption : undefined;
}

export const take =
  (stepId: string, visit: number): Errand =>
  async (session) => {
    const [step, another] = nextSteps(session);
    if (another || step?.id !== stepId || session.log.standing.nextVisitTo(stepId) !== visit)
      return undefined;
    return step.commits && session.log.request.rehearse
      ? rehearse(session, step)
      : perform(session, step, visit);
  };

export const check: Errand = async ({ log, pack, call, signal, contextFor }) => {
  const { standing, store } = log;
  if (!standing.baseline || progressOf(pack, log).status !== 'walked') return undefined;
  const verifiers = verifiersFor(pack, standing);
  const [context, baseline] = await Promise.all([
    contextFor(verifiers),
    getArtifact(store, Baseline, standing.baseline),
  ]);
  const judgement = await (standing.doubt ? judgeData : judgeRun)(call, {
    verifiers,
    context,
    baseline,
    signal,
  });
  // A verifier that was cut short has not had its time.
  signal.throwIfAborted();
  await log.append({ kind: 'judged', judgement });
  return undefined;
};

export const outlastPause: Errand = async ({ log, call, signal }) => {
  const reply = await call('waitUntilClear', { lease: log.request.holder }, { signal });
  return reply.status === 'clear' ? undefined : reply.interruption;
};
