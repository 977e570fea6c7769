import { grow, intersection } from '../../../artifacts-schema/geometry.ts';
import {
  has,
  parentOf,
  previousSiblingOf,
  rectOf,
  rootOf,
  styleOf,
  styles,
  threadStateOf,
  visibleChildrenOf,
} from '../hwnd.ts';
import { user32 } from '../win32.ts';
import { menuItemsOf } from './menus.ts';
import { msaaControlOf } from './msaa.ts';
import { baseClassOf, type Reading, readStandardControl, textOf } from './standard-controls.ts';
import { captionOf, type Control, statesOf } from './tree.ts';

const labelledRoles = ['text', 'password text', 'combo box', 'list'];
const labelReach = 200;

/** Windows ties a field to the label that comes just before it in the tab order. */
function labelOf(field: number): string | undefined {
  if (baseClassOf(parentOf(field)).startsWith('combobox')) return labelOf(parentOf(field));
  const before = previousSiblingOf(field);
  const tied =
    baseClassOf(before) === 'static' &&
    user32.IsWindowVisible(before) &&
    intersection(grow(rectOf(before), labelReach), rectOf(field));
  return (tied && readStandardControl(before)?.name) || undefined;
}

/** A window of an application's own class: what it says through Active Accessibility, or else its text. */
function readOther(window: number): Reading {
  const { description, children } = msaaControlOf(window) ?? {};
  if (!description || description.role === 'panel')
    return { role: 'panel', name: captionOf(textOf(window)), parts: children };
  const { role, name, value, states } = description;
  return {
    role,
    name,
    value,
    flags: Object.fromEntries(states.map((state) => [state, true])),
    parts: children,
  };
}

const isEnabled = (window: number): boolean =>
  !has(styleOf(window), styles.disabled) && (window === rootOf(window) || isEnabled(parentOf(window)));

export function windowControl(window: number): Control {
  const {
    role,
    name = '',
    value,
    selection,
    flags,
    parts,
  } = readStandardControl(window) ?? readOther(window);
  const focused = threadStateOf(window).focus === window;
  const label = labelledRoles.includes(role) ? labelOf(window) : undefined;
  return {
    description: {
      handle: String(window),
      role,
      name,
      ...(label && { label }),
      ...(value !== undefined && { value }),
      ...(focused && selection && { selection }),
      states: statesOf({ ...flags, enabled: isEnabled(window), focused }),
      bounds: rectOf(window),
    },
    children: () => [...(parts?.() ?? []), ...visibleChildrenOf(window).map(windowControl)],
  };
}

/** The controls in a window, found without UI Automation. */
export const classicControlsIn = (window: number): Control[] => [
  ...(window === rootOf(window) ? menuItemsOf(window) : []),
  ...(windowControl(window).children?.() ?? []),
];
