import type { ModelAction, ModelPlan } from '../../artifacts-schema/model-action.ts';
import type { Reading } from '../models/structured.ts';
import type { WantedPlan, WantedStep } from './reply.ts';

const endings = { DONE: 'done', RESUME: 'resume', 'GIVE UP': 'give-up' } as const;

function stepOf(action: Exclude<ModelAction, { kind: 'wait' }>): WantedStep {
  if (action.kind === 'type' || action.kind === 'hover') return action;
  if (action.kind === 'scroll') return { kind: 'scroll', at: action.at, down: action.notches.y };
  if (action.kind !== 'drag') return { ...action, commits: false };
  const { path, ...drag } = action;
  const [at = { x: 0, y: 0 }, ...through] = path;
  return { ...drag, at, through, commits: false };
}

/**
 * What a computer-use tool's actions ask of a run. The plan ends where the model would wait. If the provider wants
 * a person to agree and the run is not `attended`, it gives up.
 */
export function wantedBy({ actions, message, caution }: ModelPlan, attended: boolean): Reading<WantedPlan> {
  const reason = message.trim().slice(0, 2000);
  if (caution !== undefined && !attended)
    return {
      value: { reason: `Its provider wants a person to agree: ${caution}`, actions: [], next: 'give-up' },
    };
  if (actions.length === 0) {
    const [, next] =
      Object.entries(endings).find(([word]) => new RegExp(`^\\W*${word}\\b`).test(reason)) ?? [];
    return next
      ? { value: { reason, actions: [], next } }
      : { faults: ['it neither acts nor starts with DONE, RESUME or GIVE UP'] };
  }
  if (
    actions.some((action) => action.kind === 'scroll' && (action.notches.x !== 0 || action.modifiers?.length))
  )
    return { faults: ['scrolling is only up or down, with no key held'] };
  const steps: WantedStep[] = [];
  for (const action of actions) {
    if (action.kind === 'wait') break;
    steps.push(stepOf(action));
  }
  return { value: { reason, actions: steps, next: 'look', caution } };
}
