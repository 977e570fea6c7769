import type { Goal } from '../../artifacts-schema/interpretation.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { literal } from '../../artifacts-schema/template.ts';
import { exitsOf, stateOf } from '../run/route.ts';
import type { Standing } from '../run/standing.ts';

/** The goal that leaves the run's state. A step that is marked as needing judgement is a goal of its own. */
export function goalAt(pack: Pack, standing: Standing): Goal | undefined {
  const goal = pack.goals?.find(({ from }) => from === stateOf(pack, standing));
  const step = goal ? undefined : exitsOf(pack, standing).find(({ judgement }) => judgement !== undefined);
  if (!step) return goal;
  const { id, from, to, commits, summary, judgement = '' } = step;
  const purpose = literal(`Do what this step was for: ${summary}. It needs judgement: ${judgement}`);
  return {
    kind: 'goal',
    id,
    from,
    to,
    goal: purpose,
    done: 'The result of that step shows.',
    commits,
    steps: [id],
  };
}

/** What the next activity is called in the Web UI, if it is the agent's. */
export function agentsTurn(pack: Pack, standing: Standing): string | undefined {
  const { agency, stuck } = standing;
  if (!agency.enabled || !standing.baseline || stuck || !(agency.trouble ?? goalAt(pack, standing)))
    return undefined;
  return agency.due ? `Planned: ${agency.due.step.action.kind}` : 'Ask the model';
}
