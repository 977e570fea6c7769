import { centreOf, contains, offsetBy, type Rect } from '../../artifacts-schema/geometry.ts';
import type { Element, WindowInfo } from '../../artifacts-schema/screen.ts';
import { namesARow, type Target } from '../../artifacts-schema/target.ts';
import { matches, parametersIn } from '../../artifacts-schema/template.ts';
import type { ColumnSearch } from '../desktop.ts';
import { ancestryOf, rowOf } from '../perception/element-evidence.ts';
import { listNear } from '../perception/lists.ts';
import type { Page } from '../perception/page.ts';
import { digestOf } from '../perception/readings.ts';
import type { Watch } from './session.ts';
import { Unmet } from './waiting.ts';
import { pageOfWindow } from './window-page.ts';

/** An entry of a list. `key` tells it from the others as they scroll by. `page` is the view that showed it. */
export type Row = { area: Rect; key: string; element?: Element; page?: Page };

/** The entries in view of the list that a target is in. */
export async function rowsInView(watch: Watch, window: WindowInfo, target: Target): Promise<Row[]> {
  const { element: evidence, list } = target;
  if (evidence && namesARow(target)) {
    const alike = await watch.desktop.accessibility.elements(window, { roles: [evidence.role] });
    return alike
      .filter((element) => ancestryOf(element).join() === evidence.ancestry?.join())
      .filter(({ bounds }) => contains(window.bounds, centreOf(bounds)))
      .map((element) => {
        const { bounds, name, handle } = element;
        return { area: bounds, key: element.role === 'table cell' ? name : handle, element };
      });
  }
  if (!list) return [];
  const page = await pageOfWindow(watch, window);
  const { width, height } = window.bounds;
  return listNear(page, { x: list.x * width, y: list.y * height }).map((ink) => ({
    area: offsetBy(ink.area, window.bounds),
    key: digestOf(ink),
    page,
  }));
}

function namingTest({ values }: Watch, { element }: Target): ((name: string) => boolean) | undefined {
  const pattern = [element?.name, element?.row].find((words) => parametersIn(words ?? '').length > 0);
  return pattern === undefined ? undefined : (name) => matches(pattern, values, name);
}

/** Asks a cell's table which of its rows, in view or not, have the target's value in that cell's column. */
export async function searchColumn(
  watch: Watch,
  cell: Element | undefined,
  target: Target,
  mostRows: number,
): Promise<ColumnSearch | undefined> {
  const [isWanted, { accessibility }] = [namingTest(watch, target), watch.desktop];
  if (cell?.role !== 'table cell' || !isWanted || !accessibility.searchColumn) return {};
  return accessibility.searchColumn(cell, isWanted, mostRows);
}

/** Every run pays for each of them. */
export const mostRowsCheckedForTwins = 500;

/** How many rows have the value that found `control`, counting those that are scrolled away. */
export async function countNamesakes(
  watch: Watch,
  window: WindowInfo,
  control: Element,
  target: Target,
): Promise<number> {
  const isWanted = namingTest(watch, target);
  if (!isWanted || !control.ancestry.some(({ role }) => role.includes('table'))) return 1;
  const isNamed = control.role === 'table cell' && isWanted(control.name);
  const cells = isNamed
    ? []
    : await watch.desktop.accessibility.elements(window, { roles: ['table cell'], name: isWanted });
  const named = isNamed ? control : rowOf(control, cells)[0];
  const search = await searchColumn(watch, named, target, mostRowsCheckedForTwins);
  if (!search) throw new Unmet('The table was too slow to say whether another row has the same name.');
  return search.rows?.length ?? 1;
}
