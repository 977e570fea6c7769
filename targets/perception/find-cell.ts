import { centreOf, contains, grow, type Point, type Rect } from '../../artifacts-schema/geometry.ts';
import { boxAround, dotAt, isField } from './anchors.ts';
import { identityOf } from './identity.ts';
import type { Ink } from './ink.ts';
import type { Page } from './page.ts';
import { gapDown } from './phrases.ts';
import { bestReading } from './read-text.ts';

const scales = { least: 0.4, most: 2.6 };
/** Text and the grid around it do not grow quite alike. */
const greatestStretch = 1.45;

const isAlike = (a: number, b: number) => Math.max(a / b, b / a) <= greatestStretch;

/** A lone 1 cannot be told from an l, but its place vouches for it. */
const readsAs = async (page: Page, ink: Ink, text: string) =>
  ['same', 'compatible'].includes(await identityOf(page, ink, text));

/** Headings stand in boxes of their own, which line up with the cell's. */
function cellAt({ drawing }: Page, column: Rect, row: Rect): Rect | undefined {
  const point = { x: centreOf(column).x, y: centreOf(row).y };
  if (!contains(grow(drawing.area, -1), point)) return undefined;
  const cell = boxAround(drawing, point);
  const isClear = !contains(cell, centreOf(column)) && !contains(cell, centreOf(row));
  return isField(cell) && isClear && cell.height >= row.height * 0.8 ? cell : undefined;
}

/** The cells of a grid that have the same headings as the one at `point` of a picture, at any scale. */
export async function findCell(
  picture: Page,
  point: Point,
  page: Page,
): Promise<{ cell: Rect; scale: number }[]> {
  const row = picture.texts.find(({ area }) => gapDown(area, dotAt(point)) <= 2 && area.x < point.x);
  const column = picture.texts.find(
    (ink) => row && gapDown(ink.area, row.area) >= 0 && ink.area.y < row.area.y,
  );
  if (!row || !column || picture.texts.length !== 2) return [];
  const [rowText, columnText] = [await bestReading(picture, row), await bestReading(picture, column)];
  if (![rowText, columnText].every((text) => /^[\p{L}\p{N}]/u.test(text))) return [];
  const apart = (a: Ink, b: Ink, axis: 'x' | 'y') => centreOf(a.area)[axis] - centreOf(b.area)[axis];
  const found = [];
  for (const top of page.texts) {
    for (const side of page.texts) {
      const scale = apart(top, side, 'x') / apart(column, row, 'x');
      const others = [
        apart(top, side, 'y') / apart(column, row, 'y'),
        top.area.height / column.area.height,
        side.area.height / row.area.height,
      ];
      if (
        scale < scales.least ||
        scale > scales.most ||
        !others.every((other) => other > 0 && isAlike(other, scale))
      )
        continue;
      const cell = cellAt(page, top.area, side.area);
      if (cell && (await readsAs(page, top, columnText)) && (await readsAs(page, side, rowText)))
        found.push({ cell, scale });
    }
  }
  return found;
}
