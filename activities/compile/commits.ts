import type { Element } from '../../artifacts-schema/screen.ts';
import { chordOf } from '../../targets/perception/typed-text.ts';
import type { Act } from './entries.ts';

/** What an act led to. */
export type Sequel = {
  opensMenu: boolean;
  /** It opened a window that the person then typed into, so that window asks and does not report. */
  opensForm: boolean;
  /** It put the caret where the person then typed. */
  placesCaret: boolean;
  /** It picked from a drop-down list. */
  inDropDown: boolean;
};

const committingWords =
  /\b(save|send|submit|delete|remove|post|pay|apply|ok|yes|confirm|print|replace|approve|order)\b/i;
const harmlessRoles =
  /^(menu|page tab|text|entry|password text|paragraph|spin button|combo box|check box|radio button|table cell|list item|tree item|scroll bar|table column header|document.*)$/;
export const harmlessChords =
  /^((Control\+)?(Shift\+)?(Tab|Arrow\w+|Home|End|PageUp|PageDown)|Escape|(Control|Meta)\+[acfl])$/;

export function clickCommits(element: Element | undefined, count: number, sequel: Sequel): boolean {
  if (!element) return !(sequel.opensForm || sequel.placesCaret || sequel.inDropDown);
  const asksFirst = /(…|\.\.\.)\s*$/.test(element.name);
  if (sequel.opensForm)
    return committingWords.test(element.name) && !asksFirst && element.role !== 'menu item';
  if (sequel.inDropDown || element.states.includes('editable')) return false;
  // A double click on an item opens or runs it.
  return !harmlessRoles.test(element.role) || (count > 1 && /cell|item/.test(element.role));
}

/** Whether an act may change something that outlasts the screen. When in doubt, it does. */
export function commits(act: Act, sequel: Sequel): boolean {
  if (
    act.kind === 'type' ||
    act.kind === 'scroll' ||
    act.kind === 'hover' ||
    act.kind === 'read' ||
    sequel.opensMenu
  )
    return false;
  if (act.kind === 'key')
    return (
      !harmlessChords.test(chordOf(act)) &&
      !sequel.opensForm &&
      !(sequel.placesCaret && /Backspace|Delete/.test(act.key))
    );
  const { element } = act.spot;
  if (act.kind === 'click') return clickCommits(element, act.count, sequel);
  return !(element?.states.includes('editable') || element?.role === 'scroll bar' || sequel.placesCaret);
}
