import { offsetBy, union } from '../../artifacts-schema/geometry.ts';
import { truthOf } from '../../artifacts-schema/parameter-text.ts';
import type { Action, Step } from '../../artifacts-schema/step.ts';
import type { Picture } from '../../artifacts-schema/target.ts';
import { fill, type Values } from '../../artifacts-schema/template.ts';
import { changedAreas } from '../perception/changes.ts';
import { crop } from '../perception/pixels.ts';
import type { Located } from './located.ts';
import type { Watch } from './session.ts';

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
    effects: next ? [{ kind: 'picture', window, picture: next, insteadOf: now }] : [],
  };
}

/** Whether the box at `spot` has the mark that it is to have. The click may have drawn a focus ring round its caption. */
export async function showsMark(
  watch: Watch,
  { area }: Located,
  from: Picture,
  to: Picture,
): Promise<boolean> {
  const [was, wanted] = await Promise.all([watch.picture(from.image), watch.picture(to.image)]);
  if ([was, area].some(({ width, height }) => width !== wanted.width || height !== wanted.height))
    return false;
  const changes = changedAreas(was, wanted);
  if (changes.length === 0) return false;
  const mark = changes.reduce(union);
  return changedAreas(crop(wanted, mark), await watch.desktop.capture(offsetBy(mark, area))).length === 0;
}

export const onlyTicks = ({ effects, commits }: Step): boolean =>
  !commits &&
  effects.length > 0 &&
  effects.every((effect) => effect.kind === 'element' && effect.states?.checked !== undefined);
