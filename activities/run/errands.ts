import type { Hash } from '../../artifacts-schema/artifact.ts';
import type { Interruption } from '../../artifacts-schema/interruption.ts';
import type { StepVerdict } from '../../artifacts-schema/operations/steps.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { Baseline, type Judgement } from '../../artifacts-schema/verdict.ts';
import { canVerify } from '../../artifacts-schema/verifier.ts';
import { getArtifact, putArtifact } from '../store/store.ts';
import { judgeData, judgeRun, takeBaseline } from '../verify/judge.ts';
import type { Errand, Session } from './attendance.ts';
import { diversionTo, endsRoutine, signsFor } from './diversions.ts';
import { isOver, progressOf } from './progress.ts';
import { doubtsLastCommit, exitsOf, hasFailed, hasSucceeded } from './route.ts';
import { verifiersFor } from './run-values.ts';

// Each of these looks at the log first, and does nothing unless it is what the run has to do next.

type Setback = Extract<StepVerdict, { status: 'halted' | 'interrupted' | 'diverted' }>;

/** How long a write may trail the application's refusal of it. */
const lateWriteMs = 500;

async function contextWithSigns({ pack, log, contextFor }: Session, steps: Step[] = []) {
  const signs = signsFor(pack, log, steps[0]);
  return { ...(await contextFor([steps, signs])), signs };
}

async function meet(
  { pack, log, signal }: Session,
  setback: Setback,
  when: string,
): Promise<Interruption | undefined> {
  if (setback.status === 'interrupted') return setback.interruption;
  signal.throwIfAborted();
  if (setback.status === 'halted')
    await log.append({ kind: 'ended', cause: 'halted', reason: `Halted ${when}: ${setback.reason}` });
  else {
    const { forks, routines } = signsFor(pack, log);
    // An attempt that timed out may have followed the sign already.
    const isOffered = [...forks, ...routines].some(({ to }) => to === setback.to);
    if (isOffered) await log.tryAppend(diversionTo(pack, log.standing, setback.to));
  }
  return undefined;
}

function nextSteps({ pack, log }: Session): Step[] {
  return progressOf(pack, log).status === 'ready' ? exitsOf(pack, log.standing) : [];
}

const hasCommitted = ({ log }: Session) => log.standing.hasCommitted;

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
  const context = await contextWithSigns(session, [step]);
  // A verifier takes any other write for a stray one. So rows fill their forms side by side, and save in turn.
  if (commits && log.request.sharesData && pack.verifiers.some(canVerify) && !hasCommitted(session)) {
    await session.awaitData();
    await noteBaseline(session);
  }
  const inDoubt = log.standing.steps.some((taken) => taken.step === id && taken.status === 'unknown');
  if (commits && !inDoubt && !(await log.append({ kind: 'committing', ...key }, isDue))) return undefined;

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
    return step.commits && session.log.request.rehearse
      ? rehearse(session, step)
      : perform(session, step, visit);
  };

/** A dialog or message may follow the last step's effects. Nothing means that none that was taught has. */
async function lastSign(session: Session): Promise<Setback | undefined> {
  const { pack, log, call, signal } = session;
  const { forks, routines } = signsFor(pack, log);
  if (forks.length + routines.length === 0) return undefined;
  const reply = await call('lookForSigns', { context: await contextWithSigns(session) }, { signal });
  return reply.status === 'diverted' || reply.status === 'interrupted' ? reply : undefined;
}

async function judge(
  { log, pack, call, signal, contextFor }: Session,
  baselineHash: Hash,
): Promise<Judgement> {
  const { standing, store } = log;
  const verifiers = verifiersFor(pack, standing);
  const [context, baseline] = await Promise.all([
    contextFor(verifiers),
    getArtifact(store, Baseline, baselineHash),
  ]);
  const failed = hasFailed(pack, standing);
  const judging = { verifiers, context, baseline, signal, waitMs: failed ? lateWriteMs : undefined };
  const judgement = await (standing.doubt || failed ? judgeData : judgeRun)(call, judging);
  // A verifier that was cut short has not had its time.
  signal.throwIfAborted();
  return judgement;
}

function dueLookUp({ pack, log: { standing } }: Session, { verdict }: Judgement): string | undefined {
  const due = standing.doubt
    ? verdict === 'unverified' && standing.calls.length === 0 && doubtsLastCommit(pack, standing)
    : hasSucceeded(pack, standing) && (verdict === 'unverified' || verdict === 'confirmed');
  return due ? pack.routines.lookUp : undefined;
}

export const check: Errand = async (session) => {
  const { log, pack } = session;
  const { standing } = log;
  if (!standing.baseline || progressOf(pack, log).status !== 'walked') return undefined;
  const mayGoOn = !hasFailed(pack, standing);
  const early = mayGoOn && (await lastSign(session));
  if (early) return meet(session, early, 'after the last step');
  const judgement = await judge(session, standing.baseline);
  const late =
    mayGoOn && ['refuted', 'indeterminate'].includes(judgement.verdict) && (await lastSign(session));
  if (late) return meet(session, late, 'after the last step');
  const entry = dueLookUp(session, judgement);
  await log.append(
    entry === undefined
      ? { kind: 'judged', judgement }
      : { kind: 'called', routine: 'look-up', entry, judgement },
    () => !standing.judgedUnseen,
  );
  return undefined;
};

export const outlastPause: Errand = async ({ log, call, signal }) => {
  const reply = await call('waitUntilClear', { lease: log.request.holder }, { signal });
  return reply.status === 'clear' ? undefined : reply.interruption;
};
