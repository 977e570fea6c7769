import { truthOf } from '../../artifacts-schema/parameter.ts';
import type { Action, Step } from '../../artifacts-schema/step.ts';
import { fill, type Values } from '../../artifacts-schema/template.ts';

/** A tick is a click that is sent only if the box is not yet as it should be. */
export function tickAsClick(
  step: Step,
  { on, ticked }: Extract<Action, { kind: 'tick' }>,
  values: Values,
): Step {
  const checked = truthOf(fill(on, values)) === true;
  const { window, target: { element, picture: clear } = {} } = step;
  const click: Step = { ...step, action: { kind: 'click', button: 'left', count: 1 } };
  if (element)
    return {
      ...click,
      target: { element },
      effects: [{ kind: 'element', window, element, states: { checked } }],
    };
  const [now, next] = checked ? [clear, ticked] : [ticked, clear];
  return {
    ...click,
    target: { picture: now },
    effects: next ? [{ kind: 'picture', window, picture: next }] : [],
  };
}

export const onlyTicks = ({ effects, commits }: Step): boolean =>
  !commits &&
  effects.length > 0 &&
  effects.every((effect) => effect.kind === 'element' && effect.states?.checked !== undefined);
