import { struct } from '../../native/ffi.ts';
import { ask, classOf, has, writtenRect } from '../hwnd.ts';
import { user32, writtenText } from '../win32.ts';
import { menuClass } from '../window-list.ts';
import { captionOf, type Control, statesOf } from './tree.ts';

const MenuItemInfo = struct({
  size: 'uint',
  mask: 'uint',
  type: 'uint',
  state: 'uint',
  id: 'uint',
  submenu: 'intptr',
});
const menuItemInfoBytes = 80;
const typeStateAndSubmenu = 0x105;
const separator = 0x800;
const itemStates = { disabled: 0x3, checked: 0x8, highlighted: 0x80, default: 0x1000 };
const byPosition = 0x400;
const askForMenu = 0x1e1;

export const isMenuPopup = (window: number): boolean => classOf(window) === menuClass;

/** The items of a classic popup menu, or of a window's menu bar. */
export function menuItemsOf(window: number): Control[] {
  const menu = (isMenuPopup(window) ? ask(window, askForMenu) : user32.GetMenu(window)) ?? 0;
  const positions = Array.from({ length: user32.GetMenuItemCount(menu) }, (_, position) => position);
  return positions.flatMap((position) => {
    const info = MenuItemInfo.create(
      { size: menuItemInfoBytes, mask: typeStateAndSubmenu },
      menuItemInfoBytes,
    );
    user32.GetMenuItemInfoW(menu, position, 1, info);
    const { type, state, submenu } = MenuItemInfo.read(info);
    if (has(type, separator)) return [];
    const description = {
      handle: `${window}:menu:${position}`,
      role: submenu ? 'menu' : 'menu item',
      name: captionOf(
        writtenText((out, size) => user32.GetMenuStringW(menu, position, out, size, byPosition)),
      ),
      states: statesOf({
        enabled: !(state & itemStates.disabled),
        checked: state & itemStates.checked,
        selected: state & itemStates.highlighted,
        default: state & itemStates.default,
      }),
      bounds: writtenRect((out) =>
        user32.GetMenuItemRect(isMenuPopup(window) ? 0 : window, menu, position, out),
      ),
    };
    return [{ description }];
  });
}
