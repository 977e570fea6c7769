import type { Action, Step } from '../../artifacts-schema/step.ts';
import type { Values } from '../../artifacts-schema/template.ts';
import { fits } from '../../targets/perception/element-evidence.ts';
import { chordOf } from '../../targets/perception/typed-text.ts';
import { clickCommits, harmlessChords } from '../compile/commits.ts';
import type { Aim } from './aim.ts';

const declines = /^(cancel|close|dismiss|later|not now|no,? thanks|remind me later|取消|关闭|稍后)$/i;
const acknowledges = /^(ok|okay|got it|确定|知道了)$/i;
const inert = /^(label|static|heading|icon|image|filler|panel|separator|alert|dialog|frame|section)$/;

/** A button that declines, or the OK of a notice that offers nothing else, does what closing the dialog would. */
function onlyDismisses({ place: { window, elements }, element }: Aim): boolean {
  if (window.kind !== 'dialog' || element?.role !== 'push button') return false;
  const isAlone = elements.every(({ handle, role }) => handle === element.handle || inert.test(role));
  return declines.test(element.name.trim()) || (isAlone && acknowledges.test(element.name.trim()));
}

/** Decided from the control, since what a model expects of an action may come from text on the screen. */
export function mayCommit(action: Action, aim: Aim): boolean {
  const { element } = aim;
  if (action.kind === 'key')
    return !harmlessChords.test(chordOf({ key: action.key, modifiers: action.modifiers ?? [] }));
  if (action.kind === 'type') return !element?.states.includes('editable');
  if (action.kind === 'drag') return !element?.states.includes('editable') && element?.role !== 'scroll bar';
  if (action.kind !== 'click' || onlyDismisses(aim)) return false;
  const opensForm = element?.role === 'menu item' && /(…|\.\.\.)\s*$/.test(element.name);
  return clickCommits(element, action.count, {
    opensForm,
    opensMenu: false,
    placesCaret: false,
    inDropDown: false,
  });
}

const gestureOf = (action: Action) =>
  action.kind === 'key'
    ? chordOf({ key: action.key, modifiers: action.modifiers ?? [] })
    : action.kind === 'click' && [action.button, action.count, ...(action.modifiers ?? [])].join();

/** Whether a planned action is the same gesture on the same control as a step. */
export function isSameAs(step: Step, action: Action, { place, element }: Aim, values: Values): boolean {
  if (step.window !== place.name || !gestureOf(action) || gestureOf(action) !== gestureOf(step.action))
    return false;
  const evidence = step.target?.element;
  if (!evidence) return action.kind === 'key';
  return element !== undefined && fits(evidence, values, element, place.elements);
}
