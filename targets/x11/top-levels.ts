import x11 from 'x11';
import type { Rect } from '../../artifacts-schema/geometry.ts';
import { unlessLost, type Connection } from './connection.ts';
import { readNumbers, readText } from './properties.ts';

/** A window that an application made, and the child of the root that holds it: its frame, or else itself. */
export type TopLevel = {
  window: number;
  outer: number;
  unmanaged: boolean;
  viewable: boolean;
  windowClass?: string;
};

const viewable = 2;
const inputOutput = 1;
const { StructureNotify, PropertyChange, FocusChange } = x11.eventMask;

/** The window itself, then each ancestor below the root. */
export async function lineageOf(x: Connection, window: number): Promise<number[]> {
  if (window === x.root) return [];
  const tree = await x.ask('QueryTree', window).catch(unlessLost);
  return tree ? [window, ...(await lineageOf(x, tree.parent))] : [];
}

export async function boundsOf(x: Connection, window: number): Promise<Rect> {
  const [{ width, height }, { destX, destY }] = await Promise.all([
    x.ask('GetGeometry', window),
    x.ask('TranslateCoordinates', window, x.root, 0, 0),
  ]);
  return { x: destX, y: destY, width, height };
}

async function inspect(x: Connection, window: number, outer: number): Promise<TopLevel[]> {
  const [attributes, names] = await Promise.all([
    x.ask('GetWindowAttributes', window).catch(unlessLost),
    readText(x, window, 'WM_CLASS'),
  ]);
  if (!attributes) return [];
  return [
    {
      window,
      outer,
      unmanaged: attributes.overrideRedirect !== 0,
      viewable: attributes.mapState === viewable && attributes.klass === inputOutput,
      windowClass: names?.split('\0')[1] || undefined,
    },
  ];
}

async function inspectManaged(x: Connection, window: number): Promise<TopLevel[]> {
  const outer = (await lineageOf(x, window)).at(-1);
  return outer ? inspect(x, window, outer) : [];
}

/** Asks to hear of changes to a window. Do so before reading it, so that none falls in between. */
export function follow(x: Connection, window: number): void {
  x.client.ChangeWindowAttributes(window, { eventMask: StructureNotify | PropertyChange | FocusChange });
}

/** `listed` is what a person would call windows, topmost first. `all` has the toolkits' hidden ones too. */
export async function readTopLevels(x: Connection): Promise<{ listed: TopLevel[]; all: TopLevel[] }> {
  const [{ children }, clients, [manager]] = await Promise.all([
    x.ask('QueryTree', x.root),
    readNumbers(x, x.root, '_NET_CLIENT_LIST'),
    readNumbers(x, x.root, '_NET_SUPPORTING_WM_CHECK'),
  ]);
  const foreign = children.filter((window) => !x.isOurs(window));
  const [managed, outers] = await Promise.all([
    Promise.all(clients.map((window) => inspectManaged(x, window))).then((found) => found.flat()),
    Promise.all(foreign.map((window) => inspect(x, window, window))).then((found) => found.flat()),
  ]);
  // While a manager runs, the other children are frames for windows that it has yet to list.
  const standsAlone = (child: TopLevel) => child.viewable && (child.unmanaged || !manager);
  const listed = outers.toReversed().flatMap((child) => {
    const framed = managed.filter(({ outer }) => outer === child.window);
    return framed.length === 0 && standsAlone(child) ? [child] : framed;
  });
  return { listed, all: [...managed, ...outers] };
}
