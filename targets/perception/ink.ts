import type { Rect } from '../../artifacts-schema/geometry.ts';
import { isCaretShaped } from './changes.ts';
import { unknown } from './grey.ts';
import { indexIn, type Drawing } from './marks.ts';
import type { Phrase } from './phrases.ts';

/** A phrase lifted off its background: 0 is paper and 255 full ink, whatever the colours were. */
export type Ink = { area: Rect; amounts: Uint8Array; colours: { ink: number; paper: number } };

const { abs, max, min, round } = Math;
const visible = 64;

export function inkOf(drawing: Drawing, { area, marks }: Phrase): Ink {
  const paper = paperAround(drawing, area);
  const levels = marks.flatMap((mark) => mark.pixels.map((pixel) => drawing.levels[pixel] ?? paper));
  const ink = levels.reduce((far, level) => (abs(level - paper) > abs(far - paper) ? level : far), paper);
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

/** The commonest level on the rim of an area. */
function paperAround(drawing: Drawing, { x, y, width, height }: Rect): number {
  const counts = new Uint32Array(256);
  const count = (column: number, row: number) => {
    const level = drawing.levels[indexIn(drawing, column, row)] ?? unknown;
    if (level !== unknown) counts[level] = (counts[level] ?? 0) + 1;
  };
  for (let i = 0; i < width; i++) for (const row of [y, y + height - 1]) count(x + i, row);
  for (let i = 0; i < height; i++) for (const column of [x, x + width - 1]) count(column, y + i);
  return counts.indexOf(max(...counts));
}

export const inkAt = ({ area, amounts }: Ink, x: number, y: number): number =>
  x < 0 || x >= area.width ? 0 : (amounts[y * area.width + x] ?? 0);

export const columnOf = (ink: Ink, x: number): number[] =>
  Array.from({ length: ink.area.height }, (_, y) => inkAt(ink, x, y));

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
  const amounts = new Uint8Array(width * height).map((_, i) =>
    inkAt(ink, left + (i % width), top + Math.floor(i / width)),
  );
  return { ...ink, area: { x: ink.area.x + left, y: ink.area.y + top, width, height }, amounts };
}

/** Drops a caret from the end: a bar that is as tall as all the text and reaches below its baseline. */
export function withoutCaret(ink: Ink): Ink {
  const { width, height } = ink.area;
  const isBar = (x: number) => columnOf(ink, x).every((amount) => amount >= visible);
  let end = width;
  while (end > 0 && isBar(end - 1)) end--;
  if (end === width || !isCaretShaped({ ...ink.area, width: width - end })) return ink;
  const rest = trimmed(ink, 0, end);
  return rest.area.width === 0 || baselineOf(rest) <= ink.area.y + height - 2 ? rest : ink;
}

/** The row below the feet of most letters. */
function baselineOf(ink: Ink): number {
  const bottoms = inkedColumns(ink).map((column) => column.findLastIndex(isVisible) + 1);
  const lowest = Math.max(...bottoms);
  const usual = bottoms.toSorted((a, b) => a - b)[Math.floor(bottoms.length * 0.6)] ?? lowest;
  const isFoot = (row: number) =>
    bottoms.filter((bottom) => abs(bottom - row) <= 1).length >= bottoms.length * 0.4;
  // Bars and bowls, as in "7" and "P", end far above the feet, where no baseline with tails under it lies.
  return ink.area.y + (isFoot(usual) && lowest - usual <= ink.area.height * 0.35 ? usual : lowest);
}

/** Drops an icon or check box from the start: a square that stands apart, and overhangs the text both ways. */
export function withoutIcon(ink: Ink): Ink {
  const { width, height } = ink.area;
  const isBlank = (x: number) => !columnOf(ink, x).some(isVisible);
  let end = Math.floor(height * 0.6);
  while (end <= height * 1.4 && !(isBlank(end) && isBlank(end + 1))) end++;
  if (height < 12 || end > height * 1.4 || end + 4 >= width) return ink;
  const [icon, rest] = [trimmed(ink, 0, end), trimmed(ink, end)];

  const isOverhanging = icon.area.y < rest.area.y && icon.area.y + icon.area.height > baselineOf(rest);
  return isOverhanging && icon.area.height >= 12 && !hasGapInside(icon) ? rest : ink;
}

/** As there is between the letters of a short word. */
const hasGapInside = (ink: Ink) => inkedColumns(ink).length < ink.area.width - 2;

const inkedColumns = (ink: Ink) =>
  Array.from({ length: ink.area.width }, (_, x) => columnOf(ink, x)).filter((column) =>
    column.some(isVisible),
  );

const isVisible = (amount: number) => amount >= visible;
