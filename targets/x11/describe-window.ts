import type { Rect } from '../../artifacts-schema/geometry.ts';
import type { WindowInfo, WindowKind } from '../../artifacts-schema/screen.ts';
import type { Connection } from './connection.ts';
import { processNameOf, processOf } from './processes.ts';
import { readAtomNames, readNumbers, readText } from './properties.ts';
import { boundsOf, follow, type TopLevel } from './top-levels.ts';

const kindsByType: Record<string, WindowKind> = {
  DESKTOP: 'shell',
  DOCK: 'shell',
  DIALOG: 'dialog',
  SPLASH: 'dialog',
  DROPDOWN_MENU: 'popup',
  POPUP_MENU: 'popup',
  COMBO: 'popup',
  TOOLTIP: 'tooltip',
  NOTIFICATION: 'tooltip',
  DND: 'tooltip',
};

function kindOf({ unmanaged }: TopLevel, types: string[], isTransient: boolean): WindowKind {
  const declared = types.map((type) => kindsByType[type.replace('_NET_WM_WINDOW_TYPE_', '')]).find(Boolean);
  if (unmanaged) return declared === 'tooltip' || declared === 'shell' ? declared : 'popup';
  return declared ?? (isTransient ? 'dialog' : 'main');
}

/** Tk and LibreOffice give each kind of window a class of its own, so we go by the oldest one that has any. */
async function applicationOf(x: Connection, window: number, pid: number | undefined, all: TopLevel[]) {
  const [oldest] = all
    .filter((other) => other.windowClass && x.creatorOf(other.window) === x.creatorOf(window))
    .toSorted((a, b) => a.window - b.window);
  return (oldest?.windowClass ?? (pid ? await processNameOf(pid) : '')).toLowerCase();
}

/** A window that draws its own frame also draws the shadow around it. */
const withoutShadow = (
  { x, y, width, height }: Rect,
  [left = 0, right = 0, top = 0, bottom = 0]: number[],
): Rect => ({
  x: x + left,
  y: y + top,
  width: width - left - right,
  height: height - top - bottom,
});

/** `owner` is as the application declared it, and `focused` is left false. Rejects if the window has gone. */
export async function describeWindow(
  x: Connection,
  topLevel: TopLevel,
  all: TopLevel[],
): Promise<WindowInfo> {
  const { window, outer, viewable } = topLevel;
  follow(x, window);
  const [bounds, frame, shadow, title, oldTitle, types, [owner], pid] = await Promise.all([
    boundsOf(x, window),
    boundsOf(x, outer),
    readNumbers(x, window, '_GTK_FRAME_EXTENTS'),
    readText(x, window, '_NET_WM_NAME'),
    readText(x, window, 'WM_NAME'),
    readAtomNames(x, window, '_NET_WM_WINDOW_TYPE'),
    readNumbers(x, window, 'WM_TRANSIENT_FOR'),
    processOf(x, window),
  ]);
  return {
    id: String(window),
    kind: kindOf(topLevel, types, Boolean(owner)),
    application: await applicationOf(x, window, pid, all),
    // Toolkits name their popups after the program or a widget's path, which nobody sees.
    title: topLevel.unmanaged ? '' : (title ?? oldTitle ?? ''),
    pid,
    owner: owner ? String(owner) : undefined,
    bounds: withoutShadow(bounds, shadow),
    frame: withoutShadow(frame, shadow),
    focused: false,
    minimized: !viewable,
  };
}
