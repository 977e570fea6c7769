import type { Outcome } from '../../artifacts-schema/outcome.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { namesReadBy } from '../../artifacts-schema/read-value.ts';
import type { StepRecord } from '../../artifacts-schema/receipt.ts';
import type { Ending } from '../../artifacts-schema/run-progress.ts';
import type { Judgement } from '../../artifacts-schema/verdict.ts';
import { deadEnd, doubtsLastCommit, hasFailed } from './route.ts';
import type { Standing } from './standing.ts';

export type Conclusion = { outcome: Outcome; reason: string };

const named = ({ step, summary }: StepRecord) => `step ${step} (${summary})`;

const commitsDone = ({ steps }: Standing) =>
  steps.filter(({ commits, status }) => commits && status === 'done');

function alreadyDone(standing: Standing): string {
  const commits = commitsDone(standing);
  if (commits.length > 0) return `Already committed: ${commits.map(named).join(', ')}.`;
  return standing.doubt ? '' : 'Nothing was committed.';
}

const concluding = (outcome: Outcome, ...sentences: (string | undefined)[]): Conclusion => ({
  outcome,
  reason: sentences.filter(Boolean).join(' '),
});

function fromJudgement(standing: Standing, { verdict, reason }: Judgement): Conclusion {
  if (verdict === 'confirmed') return concluding('verified', reason);
  // A session that expires empties a form just as saving does.
  if (verdict === 'unverified' && standing.loggedInSinceCommit) {
    const doubt =
      'The application asked for a log-in straight after the last commit, which it may have refused.';
    return concluding('reconciliation_required', doubt, alreadyDone(standing));
  }
  if (verdict === 'unverified')
    return concluding('completed_unverified', 'Every step showed its effect.', reason);
  const onlyTheScreen = standing.judgement?.checks.every(
    (check) => check.kind === 'screen' || check.verdict === 'confirmed',
  );
  const failed = verdict === 'refuted' && (onlyTheScreen || commitsDone(standing).length === 0);
  const outcome = failed ? 'failed_execution' : 'reconciliation_required';
  return concluding(
    outcome,
    'Every step was taken, but the result did not pass.',
    reason,
    alreadyDone(standing),
  );
}

/** Why a run ended that was not judged. */
function cutShort(pack: Pack | undefined, standing: Standing, ending: Ending): Conclusion {
  const { ended, stuck, steps, faults } = standing;
  const last = steps.at(-1);
  if (stuck?.status === 'halted' && last) {
    return concluding('failed_execution', `Halted at ${named(last)}:`, stuck.reason);
  }
  if (ended) {
    const outcomes = {
      halted: 'failed_execution',
      stopped: 'canceled',
      rehearsed: 'completed_unverified',
    } as const;
    return concluding(outcomes[ended.cause], ended.reason);
  }
  if (ending === 'canceled') return concluding('canceled', 'Someone canceled the workflow.');
  const fault = faults.at(-1);
  const reason = (pack && deadEnd(pack, standing)) ?? (fault && `Reprise itself failed: ${fault}`);
  return concluding('failed_execution', reason ?? 'The workflow was terminated or reset before it finished.');
}

function inDoubt(pack: Pack | undefined, standing: Standing, doubt: StepRecord, ending: Ending): Conclusion {
  const { judgement, stuck } = standing;
  if (judgement?.verdict === 'confirmed' && pack && doubtsLastCommit(pack, standing)) {
    return concluding(
      'verified',
      `The screen did not confirm ${named(doubt)}, but the data does.`,
      judgement.reason,
    );
  }
  return concluding(
    'reconciliation_required',
    judgement ? undefined : cutShort(pack, standing, ending).reason,
    `It is not known whether ${named(doubt)} took effect, and it was not sent again.`,
    stuck?.reason,
    judgement?.reason,
    alreadyDone(standing),
    'Look at the application before you run this again.',
  );
}

function afterLookUp(
  pack: Pack | undefined,
  standing: Standing,
  ending: Ending,
  unseen: Judgement,
): Conclusion {
  const data = unseen.verdict === 'confirmed' ? unseen.reason : undefined;
  if (standing.returnedFrom === 'look-up')
    return concluding('verified', data, "The look-up reopened the record, and it shows the run's values.");
  return concluding(
    'reconciliation_required',
    data,
    'The look-up did not show the record.',
    cutShort(pack, standing, ending).reason,
    alreadyDone(standing),
  );
}

/** The application took a way that was taught as a failure. */
function refused(pack: Pack, standing: Standing, { untouched, reason }: Judgement): Conclusion {
  const failure = deadEnd(pack, standing);
  return untouched
    ? concluding('failed_execution', failure, 'Nothing was written.')
    : concluding('reconciliation_required', failure, 'But the data may have changed.', reason);
}

/** A commit in doubt outranks every other ending, a stop included. */
function outcomeOf(pack: Pack | undefined, standing: Standing, ending: Ending): Conclusion {
  if (standing.judgedUnseen) return afterLookUp(pack, standing, ending, standing.judgedUnseen);
  if (pack && standing.judgement && hasFailed(pack, standing))
    return refused(pack, standing, standing.judgement);
  if (standing.doubt) return inDoubt(pack, standing, standing.doubt, ending);
  if (standing.judgement) return fromJudgement(standing, standing.judgement);
  const { outcome, reason } = cutShort(pack, standing, ending);
  return concluding(outcome, reason, alreadyDone(standing));
}

/** `pack` is absent when it can no longer be read. A success that lacks some of the pack's outputs says so. */
export function conclude(pack: Pack | undefined, standing: Standing, ending: Ending): Conclusion {
  const { outcome, reason } = outcomeOf(pack, standing, ending);
  const succeeded = outcome === 'verified' || (outcome === 'completed_unverified' && !standing.ended);
  const names = namesReadBy(pack?.transitions ?? []);
  const unread = succeeded
    ? [...new Set(names)].filter((name) => !Object.hasOwn(standing.outputs, name))
    : [];
  return concluding(outcome, reason, unread.length > 0 ? `It did not read ${unread.join(' or ')}.` : '');
}
