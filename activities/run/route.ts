import { mostListItems } from '../../artifacts-schema/parameter.ts';
import { stepsFrom } from '../../artifacts-schema/pack-graph.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Exit } from '../../artifacts-schema/run-progress.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { isAtLastItem } from './run-values.ts';
import type { Standing } from './standing.ts';

const mostVisits = mostListItems;
// Each step is six events, and Temporal ends a workflow at 51,200.
const mostSteps = 6000;
export const mostFaults = 3;

export const stateOf = (pack: Pack, standing: Standing): string => standing.state ?? pack.start;

/** The steps that the run may take next. */
export const exitsOf = (pack: Pack, standing: Standing): Step[] =>
  pack.transitions.filter(
    ({ id, from, when }) =>
      from === stateOf(pack, standing) &&
      id === (standing.chosen ?? id) &&
      (!when || (when.item === 'last') === isAtLastItem(when.list, pack, standing)),
  );

/** The step that every run of the pack begins with, if there is no choice. */
export function firstExit({ transitions, start }: Pack): Exit | undefined {
  const [first, another] = transitions.filter(({ from }) => from === start);
  return first && !another ? { step: first.id, visit: 1, summary: first.summary } : undefined;
}

export const hasSucceeded = (pack: Pack, standing: Standing): boolean =>
  pack.states[stateOf(pack, standing)]?.terminal === 'success';

export const hasFailed = (pack: Pack, standing: Standing): boolean =>
  pack.states[stateOf(pack, standing)]?.terminal === 'failure';

/** Why the graph lets the run go no further, short of success. */
export function deadEnd(pack: Pack, standing: Standing): string | undefined {
  const state = stateOf(pack, standing);
  const { terminal, description } = pack.states[state] ?? {};
  if (terminal === 'success' || terminal === 'return') return undefined;
  if (terminal)
    return `The run reached the failure state "${state}"${description ? `: ${description}` : '.'}`;
  if (standing.steps.length >= mostSteps) return `The run took ${mostSteps} steps without reaching an end.`;
  if (pack.goals?.some(({ from }) => from === state)) return undefined;
  const worn = exitsOf(pack, standing).every(({ id }) => standing.nextVisitTo(id) > mostVisits);
  return worn
    ? `The run left "${state}" the same way ${mostVisits} times without reaching an end.`
    : undefined;
}

export function commitsFrom(pack: Pack, states: string[]): boolean {
  return stepsFrom(pack, states).some(({ commits }) => commits);
}

/** Whether no other commit can follow the one in doubt, so that a verifier which confirms it confirms the whole task. */
export function doubtsLastCommit(pack: Pack, { doubt, calls }: Standing): boolean {
  const step = pack.transitions.find(({ id }) => id === doubt?.step);
  const resumed = calls.map(({ from }) => from.state ?? pack.start).filter((state) => state !== step?.from);
  return step !== undefined && !commitsFrom(pack, [step.to, ...resumed]);
}
