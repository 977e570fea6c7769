import type { Hash } from '../../artifacts-schema/artifact.ts';
import { Baseline, type Judgement } from '../../artifacts-schema/verdict.ts';
import { getArtifact, putArtifact } from '../store/store.ts';
import { judgeData, judgeRun, takeBaseline } from '../verify/judge.ts';
import type { Errand, Session } from './attendance.ts';
import { signsFor } from './diversions.ts';
import { progressOf } from './progress.ts';
import { doubtsLastCommit, hasFailed, hasSucceeded } from './route.ts';
import { verifiersFor } from './run-values.ts';
import { contextWithSigns, meet, type Setback } from './setbacks.ts';

/** How long a write may trail the application's refusal of it. */
export const lateWriteMs = 500;

/** Never after a commit, whose write it would hide. */
export async function noteBaseline(session: Session): Promise<void> {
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
  await log.append({ kind: 'begun', baseline }, () => !log.standing.baseline || !log.standing.hasCommitted);
}

/** A dialog or message may follow the last step's effects. Nothing means that none that was taught has. */
async function lastSign(session: Session): Promise<Setback | undefined> {
  const { pack, log, call, signal } = session;
  const { forks, routines } = signsFor(pack, log);
  if (forks.length + routines.length === 0) return undefined;
  const reply = await call('lookForSigns', { context: await contextWithSigns(session) }, { signal });
  return reply.status === 'diverted' || reply.status === 'interrupted' ? reply : undefined;
}

export async function judging({ log, pack, signal, contextFor }: Session, baselineHash: Hash) {
  const verifiers = verifiersFor(pack, log.standing);
  const [context, baseline] = await Promise.all([
    contextFor(verifiers),
    getArtifact(log.store, Baseline, baselineHash),
  ]);
  return { verifiers, context, baseline, signal };
}

async function judge(session: Session, baseline: Hash): Promise<Judgement> {
  const { log, pack, call, signal } = session;
  const failed = hasFailed(pack, log.standing);
  const question = { ...(await judging(session, baseline)), waitMs: failed ? lateWriteMs : undefined };
  const judgement = await (log.standing.doubt || failed ? judgeData : judgeRun)(call, question);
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
