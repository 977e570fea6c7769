import { contains, type Point, type Rect } from '../../../artifacts-schema/geometry.ts';
import { filterAsync, type Node } from './node.ts';
import { cellsInView, headersOf, isSmall } from './tables.ts';
import { hasState, tableRoles, type Rule } from './vocabulary.ts';

/** `cellsWithin` is where the cells of tables count. Without it, we walk through none. */
export type Search = Rule & { cellsWithin?: Rect; probesLargeTables?: boolean };

async function selfIfMatching(node: Node, { roles, states }: Search): Promise<Node[]> {
  const [role, bits] = await Promise.all([node.role(), node.states()]);
  return (roles?.includes(role) ?? true) && states.every((state) => hasState(bits, state)) ? [node] : [];
}

const flatMapAsync = async (nodes: Node[], expand: (node: Node) => Promise<Node[]>) =>
  (await Promise.all(nodes.map(expand))).flat();

/** Visits a node by itself, and leaves its children to `visitChild`. */
async function step(
  node: Node,
  search: Search,
  visitChild: (child: Node) => Promise<Node[]>,
): Promise<Node[]> {
  const [role, isShowing, self] = await Promise.all([
    node.role(),
    node.is('showing'),
    selfIfMatching(node, search),
    node.childCount(),
  ]);
  // A notebook that hides its tabs still shows a page.
  if (!isShowing && role !== 'page tab') return [];
  if (!tableRoles.includes(role))
    return [...self, ...(await flatMapAsync(await node.children(), visitChild))];
  const cells = search.cellsWithin
    ? await cellsInView(node, search.cellsWithin, search.probesLargeTables === true)
    : [];
  return [...self, ...(await flatMapAsync(cells, (cell) => walk(cell, search)))];
}

const walk = (node: Node, search: Search): Promise<Node[]> =>
  step(node, search, (child) => walk(child, search));

const mostTablesPassed = 6;

/**
 * The first table below a node that a search must not be let loose on, in a list that is empty if there is none.
 * Nothing if the application cannot search. They are asked for one at a time, since finding one passes through all before it.
 */
async function tableToAvoid(node: Node): Promise<Node[] | undefined> {
  for (let passed = 0; ; passed++) {
    const tables = await node.matches({ states: [], roles: tableRoles }, passed + 1);
    const table = tables?.[passed];
    if (!table) return tables && [];
    if (passed === mostTablesPassed || !(await isSmall(table))) return [table];
  }
}

/**
 * The matches at and below a node, in tree order. An application searches itself far faster than we can walk it,
 * but it would visit every cell of every table, so it is only given the branches that have no large one.
 */
export async function find(node: Node, search: Search): Promise<Node[]> {
  if (tableRoles.includes(await node.role())) return walk(node, search);
  const [self, tables] = await Promise.all([selfIfMatching(node, search), tableToAvoid(node)]);
  if (!tables) return walk(node, search);
  const [table] = tables;
  if (!table) return [...self, ...((await node.matches(search)) ?? [])];
  const spine = new Set((await table.ancestors()).map(({ path }) => path));
  const visit = (child: Node): Promise<Node[]> =>
    spine.has(child.path) ? step(child, search, visit) : find(child, search);
  return step(node, search, visit);
}

async function covers(node: Node, point: Point): Promise<boolean> {
  const [isShowing, bounds] = await Promise.all([node.is('showing'), node.bounds()]);
  return isShowing && bounds !== undefined && contains(bounds, point);
}

const paneRoles = ['scroll pane', 'viewport', 'section', 'panel', 'list', 'list box'];

/** Whether a pane around a control hides it at a point. A menu is a window of its own, whatever it hangs under. */
export async function isCutOffAt(node: Node, point: Point): Promise<boolean> {
  const line = await node.ancestors();
  const roles = await Promise.all(line.map((ancestor) => ancestor.role()));
  if (roles.some((role) => role.includes('menu'))) return false;
  const panes = line.filter((_, index) => paneRoles.includes(roles[index] ?? ''));
  const areas = await Promise.all(panes.map((pane) => pane.bounds()));
  return areas.some((area) => area && !contains(area, point));
}

/** GTK's hit test does not see into a notebook, whose pages are the children of its tabs. */
async function pageAt(tabList: Node, point: Point): Promise<Node | undefined> {
  const tabs = await tabList.children();
  const pages = await flatMapAsync(tabs, (tab) => tab.children());
  return (await filterAsync([...pages, ...tabs], (node) => covers(node, point)))[0];
}

/** GTK's hit test gives the row that has scrolled under a table's headers, though a click would go to the header. */
async function headerAt(table: Node, point: Point): Promise<Node | undefined> {
  return (await filterAsync(await headersOf(table), (header) => covers(header, point)))[0];
}

export async function innermostAt(node: Node, point: Point, depthLeft = 200): Promise<Node> {
  const [hit, role] = await Promise.all([node.childAt(point), node.role()]);
  const overlayAt = role === 'page tab list' ? pageAt : tableRoles.includes(role) ? headerAt : undefined;
  const child = (await overlayAt?.(node, point)) ?? hit;
  return child && depthLeft > 0 ? innermostAt(child, point, depthLeft - 1) : listedSelf(node);
}

/** Chromium's hit test gives the text inside a button or a field, which is nowhere in its tree. */
async function listedSelf(node: Node): Promise<Node> {
  if (!['static', 'section'].includes(await node.role())) return node;
  const holders = (await node.ancestors(3)).toReversed();
  return (await filterAsync(holders, async (holder) => (await holder.childCount()) === 0))[0] ?? node;
}
