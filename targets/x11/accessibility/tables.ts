import { intersection, type Point, type Rect } from '../../../artifacts-schema/geometry.ts';
import type { ColumnSearch } from '../../desktop.ts';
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

/** Where the rows and columns in view are, and a way to fetch one row's cells. */
async function gridOf(
  table: Node,
  view: Rect,
): Promise<{ rows: number[]; cellsAt: (y: number) => Promise<Node[]> }> {
  const corner = { x: view.x + 2, y: view.y + 2 };
  const rows = await crossings(table, corner, 'y', view.y + view.height);
  // The first and last rows are the likeliest to have merged cells.
  const middle = rows[rows.length >> 1];
  const columns =
    middle === undefined ? [] : await crossings(table, { ...corner, y: middle }, 'x', view.x + view.width);
  const cellsAt = async (y: number) =>
    (await Promise.all(columns.map((x) => table.childAt({ x, y })))).filter((cell) => cell !== undefined);
  return { rows, cellsAt };
}

async function probeCells(table: Node, view: Rect): Promise<Node[]> {
  const { rows, cellsAt } = await gridOf(table, view);
  return (await Promise.all(rows.map(cellsAt))).flat();
}

export async function headersOf(table: Node): Promise<Node[]> {
  const count = (await table.get<number>('Table.NColumns')) ?? 0;
  const columns = Array.from({ length: count > mostHeaders ? 0 : count }, (_, column) => column);
  const headers = await Promise.all(
    columns.map((column) => table.call<Reference>('Table.GetColumnHeader', 'i', column)),
  );
  return headers.flatMap((header) => table.related(header) ?? []);
}

export const isSmall = async (table: Node): Promise<boolean> => (await table.childCount()) <= mostListedCells;

/** A table's children; of a large one, only those within `area`, and only if it is worth the time to `probe`. */
export async function cellsInView(table: Node, area: Rect, probe: boolean): Promise<Node[]> {
  if (await isSmall(table)) return table.children();
  const bounds = probe ? await table.bounds() : undefined;
  const view = bounds && intersection(bounds, area);
  const cells = view ? (await Promise.all([headersOf(table), probeCells(table, view)])).flat() : [];
  return [...new Map(cells.map((cell) => [cell.path, cell])).values()];
}

const rowsAtOnce = 250;

/** GTK gives no position for a table's very first cell, and Qt 5 none for any. Their index in the table tells it. */
async function placeOf(cell: Node): Promise<{ table: Node; row: number; column: number } | undefined> {
  const [position, reference] = await Promise.all([
    cell.get<[number, number]>('TableCell.Position'),
    cell.get<Reference>('TableCell.Table'),
  ]);
  const named = cell.related(reference);
  if (position && named) return { table: named, row: position[0], column: position[1] };
  const line = [cell, ...(await cell.ancestors(3))];
  const [table] = await filterAsync(line, (node) => node.offers('Table'));
  const index = table && (await line[line.indexOf(table) - 1]?.call<number>('Accessible.GetIndexInParent'));
  if (!table || index === undefined) return undefined;
  const [row = -1, column = -1] = await Promise.all(
    ['Row', 'Column'].map((axis) => table.call<number>(`Table.Get${axis}AtIndex`, 'i', index)),
  );
  return row >= 0 && column >= 0 ? { table, row, column } : undefined;
}

export async function searchColumn(
  cell: Node,
  isWanted: (name: string) => boolean,
  mostRows: number,
): Promise<ColumnSearch> {
  const place = await placeOf(cell);
  const count = await place?.table.get<number>('Table.NRows');
  if (!place || count === undefined) return {};
  const { table, row: own, column } = place;
  if (count > mostRows) return { own };
  const nameIn = async (row: number) =>
    table.related(await table.call<Reference>('Table.GetAccessibleAt', 'ii', row, column))?.name();
  const rows: number[] = [];
  for (let first = 0; first < count; first += rowsAtOnce) {
    const batch = Array.from({ length: Math.min(rowsAtOnce, count - first) }, (_, index) => first + index);
    rows.push(...(await filterAsync(batch, async (row) => isWanted((await nameIn(row)) ?? ''))));
  }
  return { own, rows };
}

/** Where the last active cell was. The next is seldom far from it. */
let lastActiveY = 0;

const focusedOf = async (cells: Node[]) => (await filterAsync(cells, (cell) => cell.is('focused')))[0];

async function probeActiveCell(table: Node, view: Rect): Promise<Node | undefined> {
  const { rows, cellsAt } = await gridOf(table, view);
  for (const y of rows.toSorted((a, b) => Math.abs(a - lastActiveY) - Math.abs(b - lastActiveY))) {
    const cell = await focusedOf(await cellsAt(y));
    if (!cell) continue;
    lastActiveY = y;
    return cell;
  }
  return undefined;
}

/** The selection usually begins at the active cell, which saves looking through them all. */
export async function activeCell(table: Node, area: Rect): Promise<Node | undefined> {
  const selected = table.related(await table.call<Reference>('Selection.GetSelectedChild', 'i', 0));
  if (await selected?.is('focused')) return selected;
  const bounds = (await table.childCount()) > mostListedCells ? await table.bounds() : undefined;
  const view = bounds && intersection(bounds, area);
  return (await (view ? probeActiveCell(table, view) : focusedOf(await table.children()))) ?? selected;
}
