import { areaOf, type Point, type Rect } from '../../../artifacts-schema/geometry.ts';
import type { Element } from '../../../artifacts-schema/screen.ts';
import { answers, rectOf, rootOf, threadStateOf } from '../hwnd.ts';
import type { Link } from '../threads.ts';
import { user32 } from '../win32.ts';
import { classicControlsIn, windowControl } from './child-windows.ts';
import { releasingAfter } from './com.ts';
import { isMenuPopup, menuItemsOf } from './menus.ts';
import { type Control, type Description, flatten, itemRoles, type Search } from './tree.ts';
import { handlePrefix } from './uia-element.ts';
import { refreshed, uiaControlsIn, uiaFocusIn } from './uia.ts';

/** From the best source that has anything to say. Active Accessibility has no time limit, hence `answers`. */
function controlsIn(window: number): Control[] {
  if (!answers(window)) return [];
  if (isMenuPopup(window)) return menuItemsOf(window);
  const described = uiaControlsIn(window);
  return described.length > 0 ? described : classicControlsIn(window);
}

const pixelAt = (point: Point): Rect => ({ ...point, width: 1, height: 1 });
const isFocused = ({ states }: Description): boolean => states.includes('focused');

/** The smallest and not the deepest, because a group box lies over the controls in it without being their parent. */
const innermost = (elements: Element[]): Element | undefined =>
  elements.toReversed().toSorted((a, b) => areaOf(a.bounds) - areaOf(b.bounds))[0];

const queries = {
  elements(deadline: number, window: number, area: Rect, roles: string[] | undefined): Element[] {
    const wantsRows = roles?.some((role) =>
      [...itemRoles, 'label', 'text', 'check box', 'push button', 'link'].includes(role),
    );
    const descends: Search['descends'] = ({ role }) => wantsRows !== false || !itemRoles.includes(role);
    return flatten(controlsIn(window), { area, deadline, descends }).filter(
      ({ role }) => roles?.includes(role) ?? true,
    );
  },

  elementAt: (deadline: number, window: number, point: Point): Element | undefined =>
    innermost(flatten(controlsIn(window), { area: pixelAt(point), deadline })),

  focused(deadline: number, window: number): Element | undefined {
    const { focus } = threadStateOf(window);
    if (rootOf(focus) !== window || !answers(window)) return undefined;
    return (
      uiaFocusIn(window) ?? flatten(controlsIn(window), { area: rectOf(focus), deadline }).findLast(isFocused)
    );
  },

  refresh(deadline: number, { handle, ancestry }: Element): Element | undefined {
    if (handle.startsWith(handlePrefix)) {
      const description = refreshed(handle);
      return description && { ...description, ancestry };
    }
    // Any other handle starts with the window that is the control, or that draws it.
    const window = Number.parseInt(handle);
    if (!user32.IsWindowVisible(window) || !answers(window)) return undefined;
    const controls =
      handle === String(window)
        ? [{ description: windowControl(window).description }]
        : classicControlsIn(window);
    const found = flatten(controls, { area: rectOf(window), deadline }).find(
      (other) => other.handle === handle,
    );
    return found && { ...found, ancestry };
  },
};
export type Queries = typeof queries;

/** These calls wait on other applications, so they have a thread to themselves. */
export function run(link: Link<never>): void {
  const served = Object.entries(queries).map(
    ([name, query]: [string, (deadline: number, ...values: never[]) => unknown]) => [
      name,
      (deadline: number, ...values: never[]) =>
        Date.now() > deadline ? undefined : releasingAfter(() => query(deadline, ...values)),
    ],
  );
  link.serve(Object.fromEntries(served) as Queries);
}
