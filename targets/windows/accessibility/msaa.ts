import { bind, written } from '../../native/ffi.ts';
import * as com from './com.ts';
import { type Control, type Description, statesOf, withLineFeeds } from './tree.ts';

const oleacc = bind('oleacc.dll', {
  AccessibleChildren: ['int', 'intptr', 'int', 'int', 'void *', 'void *'],
  AccessibleObjectFromWindow: ['int', 'intptr', 'int', 'void *', 'void *'],
});

const accessibleId = com.guid('618736e0-3c3d-11cf-810c-00aa00389b71');
const IAccessible = {
  accChildCount: 8,
  accName: 10,
  accValue: 11,
  accRole: 13,
  accState: 14,
  accLocation: 22,
};
const clientArea = -4;
const itself = 0;
const mostChildren = 5000;

const windowRole = 0x9;
// prettier-ignore
const roles: Record<number, string> = {
  0x02: 'menu bar', 0x03: 'scroll bar', 0x0b: 'menu', 0x0c: 'menu item', 0x0d: 'tool tip', 0x0f: 'document frame',
  0x15: 'separator', 0x16: 'tool bar', 0x17: 'status bar', 0x18: 'table', 0x19: 'table column header',
  0x1a: 'table row header', 0x1c: 'table row', 0x1d: 'table cell', 0x1e: 'link', 0x21: 'list', 0x22: 'list item',
  0x23: 'tree', 0x24: 'tree item', 0x25: 'page tab', 0x28: 'image', 0x29: 'label', 0x2a: 'text', 0x2b: 'push button',
  0x2c: 'check box', 0x2d: 'radio button', 0x2e: 'combo box', 0x2f: 'combo box', 0x30: 'progress bar', 0x33: 'slider',
  0x34: 'spin button', 0x38: 'push button', 0x39: 'push button', 0x3c: 'page tab list', 0x3e: 'push button',
};
// prettier-ignore
export const msaaStates = {
  unavailable: 0x1, selected: 0x2, focused: 0x4, checked: 0x10, readOnly: 0x40, default: 0x100, expanded: 0x200,
  invisible: 0x8000, offscreen: 0x10000, protected: 0x20000000,
};

/** Nothing for what is hidden, or is a window: those are found by walking the windows. */
function describe(object: number, child: number, handle: string): Description | undefined {
  const which = com.integerVariant(child);
  const state = Number(com.variantFrom(object, IAccessible.accState, which) ?? 0);
  if (state & (msaaStates.invisible | msaaStates.offscreen)) return undefined;
  const roleId = Number(com.variantFrom(object, IAccessible.accRole, which));
  if (roleId === windowRole) return undefined;
  const secret = state & msaaStates.protected;
  const role = secret ? 'password text' : (roles[roleId] ?? 'panel');
  const value = secret ? '' : withLineFeeds(com.textFrom(object, IAccessible.accValue, which));
  const place = new Int32Array(4);
  com.invoke(object, IAccessible.accLocation, ...[0, 1, 2, 3].map((index) => place.subarray(index)), which);
  const [x = 0, y = 0, width = 0, height = 0] = place;
  const states = statesOf({
    enabled: !(state & msaaStates.unavailable),
    focused: state & msaaStates.focused,
    editable: role.endsWith('text') && !(state & msaaStates.readOnly),
    checked: state & msaaStates.checked,
    selected: state & msaaStates.selected,
    expanded: state & msaaStates.expanded,
    default: state & msaaStates.default,
  });
  const name = com.textFrom(object, IAccessible.accName, which).trim();
  return {
    handle,
    role,
    name,
    ...((value || role === 'text') && { value }),
    states,
    bounds: { x, y, width, height },
  };
}

/** A child is an object of its own, or just a number that its parent answers for. */
function childrenOf(parent: number, handle: string): Control[] {
  const count = Math.min(com.numberFrom(parent, IAccessible.accChildCount), mostChildren);
  if (count === 0) return [];
  const variants = Buffer.alloc(count * com.variantBytes);
  const obtained = written((out) => oleacc.AccessibleChildren(parent, 0, count, variants, out));
  const children = Array.from({ length: obtained }, (_, index) =>
    com.takeVariant(variants.subarray(index * com.variantBytes)),
  );
  return children.flatMap((child, index) =>
    typeof child === 'number'
      ? controlOf(parent, child, `${handle}:${index}`)
      : controlOf(com.asInterface(com.objectIn(child), accessibleId), itself, `${handle}:${index}`),
  );
}

function controlOf(object: number, child: number, handle: string): Control[] {
  const description = object ? describe(object, child, handle) : undefined;
  return description
    ? [{ description, ...(child === itself && { children: () => childrenOf(object, handle) }) }]
    : [];
}

/** What a window says of itself through Active Accessibility, and of its parts that are not windows. */
export function msaaControlOf(window: number): Control | undefined {
  const object = written((out) => oleacc.AccessibleObjectFromWindow(window, clientArea, accessibleId, out));
  return controlOf(com.borrow(object), itself, String(window))[0];
}
