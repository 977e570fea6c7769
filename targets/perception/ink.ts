import type { Rect } from '../../artifacts-schema/geometry.ts';
import { unknown } from './grey.ts';
import { indexIn, type Drawing } from './marks.ts';
import type { Phrase } from './phrases.ts';

/** A phrase lifted off its background: 0 is paper and 255 full ink, whatever the colours were. */
export type Ink = { area: Rect; amounts: Uint8Array; colours: { ink: number; paper: number } };

const { abs, max, min, round } = Math;

export function inkOf(drawing: Drawing, { area, marks }: Phrase): Ink {
  const paper = paperAround(drawing, area);
  let ink = paper;
  for (const { pixels } of marks) {
    for (const pixel of pixels) {
      const level = drawing.levels[pixel] ?? paper;
      if (abs(level - paper) > abs(ink - paper)) ink = level;
    }
  }
  const amounts = new Uint8Array(area.width * area.height);
  for (let y = 0; y < area.height; y++) {
    for (let x = 0; x < area.width; x++) {
      const at = indexIn(drawing, area.x + x, area.y + y);
      const level = drawing.levels[at] ?? unknown;
      if (level === unknown || drawing.lines[at]) continue;
      const amount = min(255, round((255 * (level - paper)) / (ink - paper)));
      amounts[y * area.width + x] = amount < 24 ? 0 : amount;
    }
  }
  return trimmed({ area, amounts, colours: { ink, paper } });
}

/** The commonest level in an area. Its rim counts for more, since a solid glyph can fill most of the rest. */
function paperAround(drawing: Drawing, { x, y, width, height }: Rect): number {
  const counts = new Uint32Array(256);
  const count = (column: number, row: number) => {
    const at = indexIn(drawing, column, row);
    const level = drawing.levels[at] ?? unknown;
    if (level !== unknown)
      counts[level] =
        (counts[level] ?? 0) +
        (drawing.lines[at] ? 0 : row === y || row === y + height - 1 || column === x ? 3 : 1);
  };
  for (let row = y; row < y + height; row++)
    for (let column = x; column < x + width; column++) count(column, row);
  return counts.indexOf(max(...counts));
}

export const inkAt = ({ area, amounts }: Ink, x: number, y: number): number =>
  x < 0 || x >= area.width ? 0 : (amounts[y * area.width + x] ?? 0);

export function columnOf(ink: Ink, x: number): number[] {
  const column = [];
  for (let y = 0; y < ink.area.height; y++) column.push(inkAt(ink, x, y));
  return column;
}

/** Columns `from` up to `to`, without the blank around them. */
export function trimmed(ink: Ink, from = 0, to = ink.area.width): Ink {
  let [left, top, right, bottom] = [to, ink.area.height, -1, -1];
  for (let y = 0; y < ink.area.height; y++) {
    for (let x = from; x < to; x++) {
      if (inkAt(ink, x, y) === 0) continue;
      left = min(left, x);
      right = max(right, x);
      top = min(top, y);
      bottom = y;
    }
  }
  const [width, height] = [max(0, right - left + 1), max(0, bottom - top + 1)];
  const amounts = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    const start = (top + y) * ink.area.width + left;
    amounts.set(ink.amounts.subarray(start, start + width), y * width);
  }
  return { ...ink, area: { x: ink.area.x + left, y: ink.area.y + top, width, height }, amounts };
}
