import type { Call, ReplyOf } from '../../artifacts-schema/operations/operation.ts';
import type { RunContext, stepOperations } from '../../artifacts-schema/operations/steps.ts';
import type { verifyOperations } from '../../artifacts-schema/operations/verify.ts';
import type { Baseline, Check, Judgement } from '../../artifacts-schema/verdict.ts';
import type { Verifier } from '../../artifacts-schema/verifier.ts';
import { canVerify } from '../../artifacts-schema/can-verify.ts';

type Agent = Call<typeof verifyOperations & Pick<typeof stepOperations, 'checkScreen'>>;

export type Verification = { verifiers: Verifier[]; context: RunContext; signal?: AbortSignal };

const subjectOf = ({ verifiers, context: { values, secrets } }: Verification) => ({
  verifiers: verifiers.filter((verifier) => verifier.kind !== 'screen'),
  values,
  secrets,
});

/** Call it once, before a run's first input, and store the answer: one taken later would hide the run's own write. */
export const takeBaseline = (
  call: Agent,
  verification: Verification,
): Promise<ReplyOf<typeof verifyOperations.baseline>> =>
  call('baseline', subjectOf(verification), { signal: verification.signal });

type Judging = Verification & { baseline: Baseline; waitMs?: number };

/** Asks the application's data alone, as when a commit's effect is unknown. Safe to repeat. */
export async function judgeData(call: Agent, judging: Judging): Promise<Judgement> {
  const { baseline, waitMs, signal, verifiers } = judging;
  const { checks } = await call('judge', { ...subjectOf(judging), baseline, waitMs }, { signal });
  const refuted = checks.filter(({ verdict }) => verdict === 'refuted');
  const unsure = checks.filter(({ verdict }) => verdict === 'indeterminate');
  const needed = subjectOf(judging).verifiers.map(canVerify);
  if (refuted.length > 0) {
    const untouched = checks.every((check, at) =>
      needed[at] ? check.untouched : check.verdict === 'confirmed',
    );
    return { verdict: 'refuted', reason: reasonsOf(refuted), untouched, checks };
  }
  if (unsure.length > 0) return { verdict: 'indeterminate', reason: reasonsOf(unsure), checks };
  return verifiers.some(canVerify)
    ? { verdict: 'confirmed', reason: reasonsOf(checks), checks }
    : { verdict: 'unverified', reason: 'The pack has no verifier that looks beyond the screen.', checks };
}

/** Judges a run whose steps are over, by the data and then the screen. Safe to repeat. */
export async function judgeRun(call: Agent, judging: Judging): Promise<Judgement> {
  const data = await judgeData(call, judging);
  const screen = await checkScreen(call, judging);
  const checks = [...data.checks, ...screen];
  const failed = reasonsOf(screen.filter(({ verdict }) => verdict === 'refuted'));
  if (!failed) return { ...data, checks };
  if (data.verdict === 'unverified') return { verdict: 'refuted', reason: failed, checks };
  if (data.verdict !== 'confirmed') return { ...data, reason: `${data.reason} ${failed}`, checks };
  return { verdict: 'indeterminate', reason: `${data.reason} But the screen disagrees: ${failed}`, checks };
}

async function checkScreen(call: Agent, { verifiers, context, signal }: Verification): Promise<Check[]> {
  const shows = verifiers.flatMap((verifier) => (verifier.kind === 'screen' ? [verifier.shows] : []));
  const { shown, surprise } = await call('checkScreen', { context, shows }, { signal });
  return [...shown, ...(surprise === undefined ? [] : [{ passed: false, detail: surprise }])].map(
    ({ passed, detail }) => ({ kind: 'screen', verdict: passed ? 'confirmed' : 'refuted', reason: detail }),
  );
}

const reasonsOf = (checks: Check[]) => checks.map(({ reason }) => reason).join(' ');
