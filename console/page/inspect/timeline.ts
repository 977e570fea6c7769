import type { RunEvent } from '../../../artifacts-schema/run.ts';
import type { Step } from '../../../artifacts-schema/step.ts';
import type { InspectedRun } from '../../../workers/client/runs.ts';

export type Phase = 'guard' | 'action' | 'effect' | 'model' | 'wait' | 'other';

/** One line of the waterfall. `step` is as it was taught, or as a model planned it. */
export type Moment = { id: string; event: RunEvent; step?: Step; startMs: number; phases: [Phase, number][] };

const unseen = new Set<RunEvent['kind']>(['requested', 'claimed', 'chosen', 'closed']);

export const durationOf = ({ phases }: Pick<Moment, 'phases'>): number =>
  phases.reduce((sum, [, ms]) => sum + ms, 0);

/** An entry is written when its work has ended, but a wait's when it begins. */
function timed(
  event: RunEvent,
  previousMs: number,
  atMs: number,
  nextMs: number,
): Pick<Moment, 'startMs' | 'phases'> {
  if (event.kind === 'waiting') return { startMs: atMs, phases: [['wait', nextMs - atMs]] };
  if (event.kind !== 'step')
    return {
      startMs: previousMs,
      phases: [[event.kind === 'consulted' ? 'model' : 'other', atMs - previousMs]],
    };
  const { guardMs, actionMs, effectMs } = event.report.timing;
  const phases: Moment['phases'] = [
    ['guard', guardMs],
    ['action', actionMs],
    ['effect', effectMs],
  ];
  return { startMs: Math.max(0, atMs - durationOf({ phases })), phases };
}

export function timelineOf({ entries, taught }: Pick<InspectedRun, 'entries' | 'taught'>): Moment[] {
  const origin = Date.parse(entries[0]?.at ?? '');
  const times = entries.map(({ at }) => Date.parse(at) - origin);
  const steps = new Map(taught.transitions.map((step) => [step.id, step]));
  const answered = new Set(
    entries.flatMap(({ event }) => (event.kind === 'step' ? [`${event.step} ${event.visit}`] : [])),
  );
  return entries.flatMap(({ hash: id, event }, index) => {
    if (event.kind === 'consulted')
      for (const { step } of event.plan?.steps ?? []) steps.set(step.id, { ...steps.get(step.id), ...step });
    if (
      unseen.has(event.kind) ||
      (event.kind === 'committing' && answered.has(`${event.step} ${event.visit}`))
    )
      return [];
    const atMs = times[index] ?? 0;
    const previousMs = entries[index - 1]?.event.kind === 'waiting' ? atMs : (times[index - 1] ?? 0);
    const step = event.kind === 'step' || event.kind === 'committing' ? steps.get(event.step) : undefined;
    return [{ id, event, step, ...timed(event, previousMs, atMs, times[index + 1] ?? atMs) }];
  });
}

/** The word that says how it went, if anything does. */
export function statusOf({ event }: Moment): string | undefined {
  if (event.kind === 'step') return event.verdict.status;
  if (event.kind === 'judged') return event.judgement.verdict;
  if (event.kind === 'committing') return 'unknown';
  if (event.kind === 'waiting') return 'waiting';
  const hasFailed =
    event.kind === 'fault' || event.kind === 'stalled' || (event.kind === 'consulted' && event.failure);
  return hasFailed || (event.kind === 'ended' && event.cause === 'halted') ? 'failed' : undefined;
}

/** What a person came to see: where it went wrong, or else the last step. */
export function momentOfInterest(moments: Moment[], hasSucceeded: boolean): Moment | undefined {
  const wrong = (moment: Moment) => /^(halted|unknown|refuted)$/.test(statusOf(moment) ?? '');
  const isStep = ({ event }: Moment) => event.kind === 'step';
  const last = hasSucceeded
    ? undefined
    : (moments.filter(isStep).findLast(wrong) ?? moments.findLast(wrong) ?? moments.at(-1));
  return last ?? moments.findLast(isStep) ?? moments.at(-1);
}
