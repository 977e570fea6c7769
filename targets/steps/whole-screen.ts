import { isWholeScreen, wholeScreenId, type WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Desktop } from '../desktop.ts';
import { identityOf } from './journal.ts';
import type { Watch } from './session.ts';

const wholeScreen = { id: wholeScreenId, kind: 'shell', application: 'screen', title: 'The screen' } as const;

/** Only a survey of the whole desktop binds the screen, so this is false for every run of a pack. */
export const hasWholeDesktop = ({ journal }: Pick<Watch, 'journal'>): boolean =>
  [...journal.bindings.values()].includes(identityOf(wholeScreen));

/** GNOME's overview takes the keyboard with a grab, and leaves the focus where it was. */
async function shellHasKeyboard(desktop: Desktop, stack: WindowInfo[]): Promise<boolean> {
  const front = stack.find(({ focused }) => focused);
  if (!front) return true;
  return !stack.some(({ kind }) => kind === 'popup') && (await desktop.obstacle(front))?.kind === 'grabbed';
}

async function windowsAndScreen(desktop: Desktop): Promise<WindowInfo[]> {
  const [stack, monitors] = await Promise.all([desktop.windows(), desktop.monitors()]);
  const bounds = (monitors.find(({ primary }) => primary) ?? monitors[0])?.bounds;
  if (!bounds || stack.some(isWholeScreen)) return stack;
  const focused = await shellHasKeyboard(desktop, stack);
  const others = focused ? stack.map((window) => ({ ...window, focused: false })) : stack;
  return [...others, { ...wholeScreen, bounds, frame: bounds, focused, minimized: false }];
}

/**
 * The desktop with its main monitor as one more window, under all others. It stands for what is drawn there and is
 * no window, such as title bars, GNOME's dock and the Start menu. It has the focus when keys would go to no window.
 */
export function withWholeScreen(desktop: Desktop): Desktop {
  const { accessibility } = desktop;
  return {
    ...desktop,
    windows: () => windowsAndScreen(desktop),
    focusedWindow: async () => (await windowsAndScreen(desktop)).find(({ focused }) => focused)?.id,
    caughtUp: async (window, signal) =>
      isWholeScreen(window) ? undefined : desktop.caughtUp(window, signal),
    accessibility: {
      elements: async (window, filter) =>
        isWholeScreen(window) ? [] : accessibility.elements(window, filter),
      elementAt: async (window, ...rest) =>
        isWholeScreen(window) ? undefined : accessibility.elementAt(window, ...rest),
      focused: async (window) => (isWholeScreen(window) ? undefined : accessibility.focused(window)),
      refresh: (element) => accessibility.refresh(element),
      isCutOffAt: accessibility.isCutOffAt?.bind(accessibility),
      searchColumn: accessibility.searchColumn?.bind(accessibility),
    },
  };
}
