import { mostListItems } from '../../artifacts-schema/parameter.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import type { Step } from '../../artifacts-schema/step.ts';
import { isAtLastItem } from './run-values.ts';
import type { Standing } from './standing.ts';

const mostVisits = mostListItems;
// Each step is six events, and Temporal ends a workflow at 51,200.
const mostSteps = 6000;
export const mostFaults = 3;

const stateOf = (pack: Pack, standing: Standing) => standing.state ?? pack.start;

/** The steps that the run may take next. */
export const exitsOf = (pack: Pack, standing: Standing): Step[] =>
  pack.transitions.filter(
    ({ id, from, when }) =>
      from === stateOf(pack, standing) &&
      id === (standing.chosen ?? id) &&
      (!when || (when.item === 'last') === isAtLastItem(when.list, pack, standing)),
  );

export const hasSucceeded = (pack: Pack, standing: Standing): boolean =>
  pack.states[stateOf(pack, standing)]?.terminal === 'success';

/** Why the graph lets the run go no further, short of success. */
export function deadEnd(pack: Pack, standing: Standing): string | undefined {
  const state = stateOf(pack, standing);
  const { terminal, description } = pack.states[state] ?? {};
  if (terminal === 'success') return undefined;
  if (terminal)
    return `The run reached the failure state "${state}"${description ? `: ${description}` : '.'}`;
  if (standing.steps.length >= mostSteps) return `The run took ${mostSteps} steps without reaching an end.`;
  const worn = exitsOf(pack, standing).every(({ id }) => standing.nextVisitTo(id) > mostVisits);
  return worn
    ? `The run left "${state}" the same way ${mostVisits} times without reaching an end.`
    : undefined;
}

/** Whether no other commit can follow this step, so that a verifier which confirms it confirms the whole task. */
export function isLastCommit(pack: Pack, stepId: string): boolean {
  const leaving = Map.groupBy(pack.transitions, ({ from }) => from);
  const reached = new Set(pack.transitions.filter(({ id }) => id === stepId).map(({ to }) => to));
  for (const state of reached) {
    for (const { to, commits } of leaving.get(state) ?? []) {
      if (commits) return false;
      reached.add(to);
    }
  }
  return true;
}
