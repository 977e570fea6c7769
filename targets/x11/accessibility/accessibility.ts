import { Variant } from 'dbus-native';
import { centreOf, contains, grow, intersection, type Rect } from '../../../artifacts-schema/geometry.ts';
import type { Element, WindowInfo } from '../../../artifacts-schema/screen.ts';
import type { Accessibility } from '../../desktop.ts';
import { Bus, propertyCall, within } from '../bus.ts';
import type { Connection } from '../connection.ts';
import type { Environment } from '../display.ts';
import { readText } from '../properties.ts';
import { describe } from './describe.ts';
import { type Answers, filterAsync, Look, Node } from './node.ts';
import { Roots, topLevelsOf } from './roots.ts';
import { find, innermostAt, isCutOffAt } from './search.ts';
import { activeCell, searchColumn } from './tables.ts';
import { tableRoles } from './vocabulary.ts';

const lookDeadlineMs = 5000;
const launcher = { to: 'org.a11y.Bus', path: '/org/a11y/bus' };
const menuRoles = ['menu', 'popup menu'];
const itemRoles = ['menu', 'menu item', 'check menu item', 'radio menu item', 'list item'];
/** A table may hold any kind of control, but looking through its cells for these is not worth the time. */
const rolesOutsideTables = ['menu', 'menu item', 'check menu item', 'radio menu item', 'page tab'];

type Filter = Parameters<Accessibility['elements']>[1];

/** Qt, Chromium and Firefox build their trees only once this is on. */
async function switchOn(session: Bus): Promise<void> {
  if ((await session.call(propertyCall(launcher.to, launcher.path, 'org.a11y.Status.IsEnabled'))) !== false)
    return;
  const args = ['org.a11y.Status', 'IsEnabled', new Variant('b', true)];
  await session.call({ ...launcher, method: 'org.freedesktop.DBus.Properties.Set', signature: 'ssv', args });
}

function connect(x: Connection, env: Environment, session: Bus): Bus {
  const bus = new Bus(async function* () {
    yield env.AT_SPI_BUS_ADDRESS;
    yield await readText(x, x.root, 'AT_SPI_BUS');
    yield await within(
      lookDeadlineMs,
      session.call<string>({ ...launcher, method: 'org.a11y.Bus.GetAddress' }),
    );
  });
  // Qt joins only a registry that already runs.
  const wakeRegistry = { to: 'org.a11y.atspi.Registry', path: '/', method: 'org.freedesktop.DBus.Peer.Ping' };
  void bus.call(wakeRegistry).then(
    () => switchOn(session),
    () => {},
  );
  void x.lost.then(() => bus.close());
  return bus;
}

const isInMenu = async (node: Node) => menuRoles.includes((await (await node.parent())?.role()) ?? '');
const liesWithin = (inner: Rect, outer: Rect) =>
  inner.x >= outer.x && inner.x + inner.width <= outer.x + outer.width && contains(outer, centreOf(inner));

/** GTK hangs the items of a menu under whatever opened it, and has no node for their window. */
async function hangingItems(look: Look, popup: WindowInfo, roles: string[]): Promise<Node[]> {
  const found = await Promise.all(
    (await topLevelsOf(look, popup)).map((root) => find(root, { states: ['showing'], roles })),
  );
  return filterAsync(found.flat(), async (node) => {
    const [bounds, inMenu] = await Promise.all([node.bounds(), isInMenu(node)]);
    return inMenu && bounds !== undefined && liesWithin(bounds, grow(popup.bounds, 1));
  });
}

async function controlsOf(root: Node, window: WindowInfo, filter: Filter): Promise<Node[]> {
  const { roles, area = window.bounds } = filter ?? {};
  const entersTables = roles?.some((role) => !rolesOutsideTables.includes(role)) ?? true;
  const found = await find(root, {
    states: ['showing'],
    roles,
    cellsWithin: entersTables ? area : undefined,
    probesLargeTables: roles?.some((role) => /^table (cell|column header)$/.test(role)),
  });
  return found.filter(({ path }) => path !== root.path);
}

/** The items of a menu that opens from this window belong to the menu's own popup. */
const isOwnControl = (element: Element, window: WindowInfo) =>
  intersection(element.bounds, window.bounds) !== undefined &&
  element.ancestry.filter(({ role }) => menuRoles.includes(role)).length <= (window.kind === 'popup' ? 1 : 0);

export function openAccessibility(x: Connection, env: Environment, session: Bus): Accessibility {
  const bus = connect(x, env, session);
  const roots = new Roots();
  let latest: Answers | undefined;

  /** Looks that begin at one instant share what they learn. One that begins later must see the tree anew. */
  function answersOfNow(): Answers {
    if (!latest) process.nextTick(() => (latest = undefined));
    return (latest ??= new Map());
  }

  /** All or nothing, since part of a search could make one of two matches seem the only one. */
  async function looking<T>(work: (look: Look) => Promise<T>): Promise<T | undefined> {
    const look = new Look(bus, answersOfNow());
    const [result] = await Promise.all([within(lookDeadlineMs, work(look)), x.sync()]).finally(
      () => (look.isOver = true),
    );
    return result;
  }

  async function elements(look: Look, window: WindowInfo, filter: Filter): Promise<Element[]> {
    const root = await roots.of(look, window);
    if (!root && window.kind !== 'popup') return [];
    const nodes = await (root
      ? controlsOf(root, window, filter)
      : hangingItems(look, window, filter?.roles ?? itemRoles));
    const isWanted = filter?.name;
    const named = isWanted ? await filterAsync(nodes, async (node) => isWanted(await node.name())) : nodes;
    const described = (await Promise.all(named.map((node) => describe(node)))).filter(
      (element) => element !== undefined,
    );
    return root ? described.filter((element) => isOwnControl(element, window)) : described;
  }

  async function focused(root: Node, window: WindowInfo): Promise<Node | undefined> {
    // GTK calls a table's current cell focused wherever the focus is.
    const claimants = await filterAsync(
      await find(root, { states: ['showing', 'focused'] }),
      async (claimant) => (await claimant.role()) !== 'table cell',
    );
    const [table] = await filterAsync(claimants, async (claimant) =>
      tableRoles.includes(await claimant.role()),
    );
    const sheet = await table?.bounds();
    // A spreadsheet's formula bar mirrors the cell being edited, and goes on claiming the focus afterwards.
    const isMirror = async (claimant: Node) => {
      const bounds = sheet && (await claimant.role()) === 'paragraph' ? await claimant.bounds() : undefined;
      return sheet !== undefined && bounds !== undefined && !intersection(bounds, sheet);
    };
    const genuine = await filterAsync(claimants, async (claimant) => !(await isMirror(claimant)));
    // Qt also calls the current tab focused, and the viewport inside an editor.
    const takesKeys = async (claimant: Node) => !['page tab', 'filler'].includes(await claimant.role());
    const node = (await filterAsync(genuine, takesKeys)).at(-1) ?? genuine.at(-1);
    return node && tableRoles.includes(await node.role())
      ? ((await activeCell(node, window.bounds)) ?? node)
      : node;
  }

  return {
    elements: async (window, filter) => (await looking((look) => elements(look, window, filter))) ?? [],
    elementAt: (window, point, expected) =>
      looking(async (look) => {
        const root = await roots.of(look, window);
        if (!root)
          return (await elements(look, window, undefined)).findLast(({ bounds }) => contains(bounds, point));
        const hit = await innermostAt(root, point);
        const page = await hit.unscaledPage();
        const node = page ? await innermostAt(page, point) : hit;
        if (node.handle === expected?.handle) return expected;
        return node === root ? undefined : describe(node);
      }),
    focused: (window) =>
      looking(async (look) => {
        const root = await roots.of(look, window);
        const node = root && (await focused(root, window));
        return node && describe(node);
      }),
    searchColumn: ({ handle }, isWanted, mostRows) =>
      looking((look) => searchColumn(Node.ofHandle(look, handle), isWanted, mostRows)),
    isCutOffAt: ({ handle }, point) => looking((look) => isCutOffAt(Node.ofHandle(look, handle), point)),
    refresh: ({ handle, ancestry }) => looking((look) => describe(Node.ofHandle(look, handle), ancestry)),
  };
}
