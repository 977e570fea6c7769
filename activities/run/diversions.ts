import type { Signs } from '../../artifacts-schema/operations/steps.ts';
import { type Routine, routinesOf } from '../../artifacts-schema/pack-graph.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { RunEvent } from '../../artifacts-schema/run.ts';
import type { Sign, Step } from '../../artifacts-schema/step.ts';
import { matches } from '../../artifacts-schema/template.ts';
import { commitsFrom } from './route.ts';
import type { RunLog } from './run-log.ts';
import { currentValues } from './run-values.ts';
import type { Standing } from './standing.ts';

const deepestCall = 3;
/** With no step of the task between them. */
const mostCalls = { interruption: 5, 'log-in': 2, abandon: 1, remedy: 1, 'look-up': 1 };
const mostForks = 20;

export const endsRoutine = (pack: Pack, state: string): true | undefined =>
  pack.states[state]?.terminal === 'return' || undefined;

function forksOf(pack: Pack, { state, cameBy, stuck, doubt, calls }: Standing): Sign[] {
  if (stuck ?? (doubt && calls.length === 0)) return [];
  return (
    (state === undefined ? pack.atStart : pack.transitions.find(({ id }) => id === cameBy)?.otherwise) ?? []
  );
}

/** What may send the run elsewhere now, or while it takes `step`. */
export function signsFor(pack: Pack, { standing, request }: RunLog, step?: Step): Signs {
  const { calls, baseline, timesCalled } = standing;
  const starting = !baseline && calls.length === 0;
  const isOffered = ({ kind, entry }: Routine) =>
    !calls.some((call) => call.entry === entry) &&
    (kind !== 'abandon' || (starting && request.abandon && !timesCalled.has(entry)));
  const routines = routinesOf(pack);
  const ending = step && endsRoutine(pack, step.to) && calls.at(-1);
  return {
    forks: starting ? [] : forksOf(pack, standing),
    // A question that was there before the run is about someone else's work, so no commit may answer it.
    routines: routines
      .filter(isOffered)
      .flatMap(({ sign }) => (sign ? { ...sign, mayBeOld: !commitsFrom(pack, [sign.to]) } : [])),
    leaving: routines.find(({ entry }) => entry === ending?.entry)?.sign,
  };
}

export const halting = (reason: string): RunEvent => ({ kind: 'ended', cause: 'halted', reason });

/** What follows from the sign that leads `to` a state. */
export function diversionTo(pack: Pack, standing: Standing, to: string): RunEvent {
  const routine = routinesOf(pack).find(({ entry }) => entry === to);
  if (!routine) {
    return (standing.timesMovedTo.get(to) ?? 0) < mostForks
      ? {
          kind: 'moved',
          to,
          reason: 'The screen showed its sign.',
          forked: true,
          returns: endsRoutine(pack, to),
        }
      : halting(`The run took the branch "${to}" ${mostForks} times without reaching an end.`);
  }
  if (standing.calls.length >= deepestCall)
    return halting(`The ${routine.kind} "${to}" came up inside ${deepestCall} other routines.`);
  return (standing.timesCalled.get(to) ?? 0) < mostCalls[routine.kind]
    ? { kind: 'called', routine: routine.kind, entry: to }
    : halting(
        `The ${routine.kind} "${to}" was needed again after ${mostCalls[routine.kind]} times in a row.`,
      );
}

/** The call of a remedy that has not been tried for this halt. There is none where a model could not take over. */
export function remedyFor(
  pack: Pack,
  standing: Standing,
  step: string,
  reason: string,
): RunEvent | undefined {
  const { calls, timesCalled } = standing;
  if (!standing.mayDepart || calls.length >= deepestCall) return undefined;
  const remedy = pack.routines.remedies?.find(
    (other) =>
      other.step === step &&
      !timesCalled.has(other.to) &&
      matches(other.reason, currentValues(pack, standing), reason),
  );
  return remedy && { kind: 'called', routine: 'remedy', entry: remedy.to };
}
