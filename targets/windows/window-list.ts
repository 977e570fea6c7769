import { areaOf, intersection, type Rect } from '../../artifacts-schema/geometry.ts';
import type { WindowInfo, WindowKind } from '../../artifacts-schema/screen.ts';
import { bind, callback, written } from '../native/ffi.ts';
import * as hwnd from './hwnd.ts';
import { extendedStyles, has, styles } from './hwnd.ts';
import { applicationOf } from './processes.ts';
import { user32, writtenText } from './win32.ts';

const { DwmGetWindowAttribute } = bind('dwmapi.dll', {
  DwmGetWindowAttribute: ['int', 'intptr', 'uint', 'void *', 'uint'],
});
const attributes = { visibleFrame: 9, cloaked: 14 };

export const menuClass = '#32768';
export const indicatorClass = 'RepriseIndicator';
const dialogClass = '#32770';
const unlistedClasses = [indicatorClass, 'SysShadow'];
const kindsByClass: Record<string, WindowKind> = {
  [menuClass]: 'popup',
  ComboLBox: 'popup',
  tooltips_class32: 'tooltip',
  Progman: 'shell',
  WorkerW: 'shell',
  Shell_TrayWnd: 'shell',
  Shell_SecondaryTrayWnd: 'shell',
};

export const handleOf = (window: WindowInfo): number => Number(window.id);

let enumerated: number[] = [];
const collect = callback(['int', 'intptr', 'intptr'], (window) => enumerated.push(window));

function topLevelWindows(): number[] {
  enumerated = [];
  user32.EnumWindows(collect, 0);
  return enumerated;
}

/** Windows also counts as visible those on other virtual desktops, and overlays that clicks pass through. */
const isShowing = (window: number): boolean =>
  user32.IsWindowVisible(window) !== 0 &&
  areaOf(hwnd.rectOf(window)) > 1 &&
  !has(hwnd.extendedStyleOf(window), extendedStyles.layered | extendedStyles.transparent) &&
  !written((out) => DwmGetWindowAttribute(window, attributes.cloaked, out, 4)) &&
  !unlistedClasses.some((name) => hwnd.classOf(window).startsWith(name));

/** A window's own rectangle includes borders that are there only to be dragged. */
function frameOf(window: number): Rect {
  const visible = hwnd.writtenRect((out) => DwmGetWindowAttribute(window, attributes.visibleFrame, out, 16));
  return areaOf(visible) > 0 ? visible : hwnd.rectOf(window);
}

/** The client area and the menu bar above it. */
function boundsOf(window: number, frame: Rect): Rect {
  if (!has(hwnd.styleOf(window), styles.caption)) return frame;
  const client = hwnd.clientRectOf(window);
  const menu = user32.GetMenu(window);
  const firstItem = hwnd.writtenRect((out) => menu && user32.GetMenuItemRect(window, menu, 0, out));
  const menuBar = firstItem.height > 0 ? client.y - firstItem.y : menu && user32.GetSystemMetrics(15);
  return intersection({ ...client, y: client.y - menuBar, height: client.height + menuBar }, frame) ?? frame;
}

function isPopup(window: number): boolean {
  const { tool, noActivate, topmost } = extendedStyles;
  return (
    !has(hwnd.styleOf(window), styles.caption) &&
    (hwnd.extendedStyleOf(window) & (tool | noActivate | topmost)) !== 0 &&
    hwnd.threadStateOf(window).active !== window
  );
}

const looksLikeDialog = (window: number): boolean =>
  hwnd.classOf(window) === dialogClass || has(hwnd.extendedStyleOf(window), extendedStyles.modalFrame);

/** Visual Basic and Delphi give their forms a hidden owner, which does not make them dialogs. */
function placeOf(window: number, showing: number[]): { kind: WindowKind; owner?: number } {
  const shownOwner = (of: number) => showing.find((other) => other === hwnd.ownerOf(of));
  const kind = kindsByClass[hwnd.classOf(window)] ?? (isPopup(window) ? 'popup' : undefined);
  if (kind === 'shell') return { kind };
  const owner = shownOwner(window);
  if (kind)
    return { kind, owner: owner ?? showing.find((other) => other === hwnd.threadStateOf(window).active) };
  if (owner) return { kind: 'dialog', owner };
  if (!looksLikeDialog(window)) return { kind: 'main' };
  // A message box need not name an owner, and a whole application can be one dialog.
  const main = showing.find(
    (other) =>
      hwnd.processOf(other) === hwnd.processOf(window) &&
      has(hwnd.styleOf(other), styles.caption) &&
      !looksLikeDialog(other) &&
      !shownOwner(other),
  );
  return main ? { kind: 'dialog', owner: main } : { kind: 'main' };
}

/** A process's id can be used again, but not while one of its windows is still there. */
let applications = new Map<number, string>();

export function listWindows(): WindowInfo[] {
  const showing = topLevelWindows().filter(isShowing);
  const foreground = user32.GetForegroundWindow();
  applications = new Map(
    showing.map((window) => [window, applications.get(window) ?? applicationOf(hwnd.processOf(window))]),
  );
  const described = showing.map((window): WindowInfo => {
    const { kind, owner } = placeOf(window, showing);
    const frame = frameOf(window);
    return {
      id: String(window),
      kind,
      application: applications.get(window) ?? '',
      title: writtenText((out, size) => user32.GetWindowTextW(window, out, size)),
      pid: hwnd.processOf(window),
      ...(owner && { owner: String(owner) }),
      bounds: boundsOf(window, frame),
      frame,
      focused: window === foreground,
      minimized: user32.IsIconic(window) !== 0,
    };
  });
  // One that closed meanwhile was described from failed calls.
  return described.filter((window) => user32.IsWindowVisible(handleOf(window)));
}
