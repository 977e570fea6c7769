import { centreOf, type Point, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Action } from '../../artifacts-schema/step.ts';
import { fill, type Values } from '../../artifacts-schema/template.ts';
import { labelOf } from '../../targets/perception/element-evidence.ts';
import { chordOf as spell } from '../../targets/perception/typed-text.ts';
import { isMultiline } from '../compile/entries.ts';
import { chordOf, namesIn } from '../models/computer/keys.ts';
import { type Aim, type Aims, Unusable } from './aim.ts';
import type { Expectation, WantedStep } from './reply.ts';

export function actionOf(written: Exclude<WantedStep, { kind: 'retarget' }>, aim: Aim, aims: Aims): Action {
  const { element } = aim;
  if (written.kind === 'key')
    return {
      ...chordOf([...(written.modifiers ?? []), ...namesIn(written.key)]),
      kind: 'key',
      times: written.times,
    };
  if (written.kind === 'hover') return { kind: 'hover' };
  if (written.kind === 'drag') {
    const { at, through, button = 'left', modifiers } = written;
    return { kind: 'drag', button, path: aims.pathIn(aim.place, at, through), modifiers };
  }
  if (written.kind === 'scroll') return { kind: 'scroll', notches: { x: 0, y: written.down } };
  if (written.kind === 'click') {
    const { button = 'left', count = 1, modifiers } = written;
    return { kind: 'click', button, count, modifiers };
  }
  const multiline = isMultiline(element);
  if (/\p{Cc}/u.test(multiline ? written.text.replaceAll(/[\n\t]/g, '') : written.text))
    throw new Unusable(
      'That text holds a line break, tab or control character, which would leave the field.',
    );
  if (element && !element.states.includes('editable')) throw new Unusable(`A ${element.role} takes no text.`);
  const readBack = element ? (element.role === 'password text' ? 'masked' : 'exact') : 'pixels';
  const mode = element && !multiline && written.at ? 'fill' : 'insert';
  return { kind: 'type', text: aims.template(written.text), mode, multiline, readBack };
}

export function summaryOf(action: Action, { element }: Aim, name?: string): string {
  const control = `${element ? `the ${element.role}` : 'a pictured control'}${name ? ` ${JSON.stringify(name)}` : ''}`;
  if (action.kind === 'key') return `Press ${spell({ key: action.key, modifiers: action.modifiers ?? [] })}`;
  return `${{ type: 'Type into', scroll: 'Scroll', hover: 'Point at', drag: 'Drag from' }[action.kind as string] ?? 'Click'} ${control}`;
}

export function describe(action: Action, aim: Aim, values: Values): string {
  const name = aim.element && (aim.element.name || labelOf(aim.element, aim.place.elements));
  const text = action.kind === 'type' ? `: ${JSON.stringify(fill(action.text, values))}` : '';
  const { kind, title } = aim.place.window;
  const at = aim.point ? ` at (${aim.point.x}, ${aim.point.y})` : '';
  return `${summaryOf(action, aim, name)}${at} in ${kind === 'popup' ? 'a menu' : JSON.stringify(title)}${text}`;
}

const entersField = (action: Action, { element }: Aim) =>
  action.kind === 'click' && action.button === 'left' && element?.states.includes('editable') === true;

/** Whether keys will next go to the control that the action is aimed at. */
export const leavesFocus = (action: Action, aim: Aim): boolean =>
  action.kind === 'type' ||
  entersField(action, aim) ||
  (action.kind === 'key' && /^(a|Home|End)$/.test(action.key));

/** For an action that says nothing of what it will do. A caret or a focus ring may move unseen. */
export function usualEffectOf(action: Action, aim: Aim, commits: boolean): Expectation {
  if (action.kind === 'type') return commits ? 'changes' : 'nothing';
  const isSeen =
    action.kind === 'key' ? action.key === 'Escape' : action.kind === 'click' && !entersField(action, aim);
  return commits || isSeen ? 'reacts' : 'nothing';
}

/** Where a click goes, from the corner of its window. */
export function clickOf({ kind }: Action, { point, element, place }: Aim): Point | undefined {
  if (kind !== 'click') return undefined;
  return point ?? (element && relativeTo(centreOf(element.bounds), place.window.bounds));
}
