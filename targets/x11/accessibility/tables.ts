import { intersection, type Point, type Rect } from '../../../artifacts-schema/geometry.ts';
import { filterAsync, type Node, type Reference } from './node.ts';

const mostListedCells = 150;
const mostHeaders = 100;
const probeStep = 6;

/** A point in each cell that lies along one line of the view. */
async function crossings(table: Node, start: Point, axis: 'x' | 'y', end: number): Promise<number[]> {
  const found: number[] = [];
  for (let at = start[axis]; at < end && !table.look.isOver;) {
    const cell = await (await table.childAt({ ...start, [axis]: at }))?.bounds();
    const cellEnd = cell ? cell[axis] + (axis === 'x' ? cell.width : cell.height) : at;
    if (cellEnd > at) found.push(at);
    at = cellEnd > at ? cellEnd + 1 : at + probeStep;
  }
  return found;
}

async function probeCells(table: Node, view: Rect): Promise<Node[]> {
  const corner = { x: view.x + 2, y: view.y + 2 };
  const rows = await crossings(table, corner, 'y', view.y + view.height);
  // The first and last rows are the likeliest to have merged cells.
  const middle = rows[rows.length >> 1];
  const columns =
    middle === undefined ? [] : await crossings(table, { ...corner, y: middle }, 'x', view.x + view.width);
  const cells = await Promise.all(rows.flatMap((y) => columns.map((x) => table.childAt({ x, y }))));
  return cells.filter((cell) => cell !== undefined);
}

async function headersOf(table: Node): Promise<Node[]> {
  const count = (await table.get<number>('Table.NColumns')) ?? 0;
  const columns = Array.from({ length: count > mostHeaders ? 0 : count }, (_, column) => column);
  const headers = await Promise.all(
    columns.map((column) => table.call<Reference>('Table.GetColumnHeader', 'i', column)),
  );
  return headers.flatMap((header) => table.related(header) ?? []);
}

/** A table's children; of a large one, only those within `area`. */
export async function cellsInView(table: Node, area: Rect): Promise<Node[]> {
  if ((await table.childCount()) <= mostListedCells) return table.children();
  const bounds = await table.bounds();
  const view = bounds && intersection(bounds, area);
  const cells = view ? (await Promise.all([headersOf(table), probeCells(table, view)])).flat() : [];
  return [...new Map(cells.map((cell) => [cell.path, cell])).values()];
}

/** The selection usually begins at the active cell, which saves looking through them all. */
export async function activeCell(table: Node, area: Rect): Promise<Node | undefined> {
  const selected = table.related(await table.call<Reference>('Selection.GetSelectedChild', 'i', 0));
  if (await selected?.is('focused')) return selected;
  const [focused] = await filterAsync(await cellsInView(table, area), (cell) => cell.is('focused'));
  return focused ?? selected;
}
