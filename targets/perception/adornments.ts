import { areaOf } from '../../artifacts-schema/geometry.ts';
import { isCaretShaped } from './changes.ts';
import { columnOf, trimmed, type Ink } from './ink.ts';
import { indexIn, type Drawing } from './marks.ts';
import { bottomOf } from './phrases.ts';

const isVisible = (amount: number) => amount >= 64;
const narrowestIconGap = 4;

const inkedColumns = (ink: Ink) =>
  Array.from({ length: ink.area.width }, (_, x) => columnOf(ink, x)).filter((column) =>
    column.some(isVisible),
  );

/** Drops a caret, or the edge of a selection, from either end: a bar that overhangs the text. */
export const withoutCaret = (ink: Ink): Ink => withoutBar(withoutBar(ink, 'end'), 'start');

function withoutBar(ink: Ink, side: 'start' | 'end'): Ink {
  const { width, height } = ink.area;
  const isBar = (steps: number) =>
    columnOf(ink, side === 'start' ? steps : width - 1 - steps).every(isVisible);
  let thickness = 0;
  while (thickness < width && isBar(thickness)) thickness++;
  if (thickness === 0 || !isCaretShaped({ ...ink.area, width: thickness })) return ink;
  const rest = side === 'start' ? trimmed(ink, thickness) : trimmed(ink, 0, width - thickness);
  if (rest.area.width === 0) return rest;
  // A word can start with the stem of a p, which is no higher than the rest.
  const risesAbove = side === 'end' || rest.area.y >= ink.area.y + 2;
  return risesAbove && baselineOf(rest) <= ink.area.y + height - 2 ? rest : ink;
}

/** The row below the feet of most letters. */
function baselineOf(ink: Ink): number {
  const bottoms = inkedColumns(ink).map((column) => column.findLastIndex(isVisible) + 1);
  const lowest = Math.max(...bottoms);
  const usual = bottoms.toSorted((a, b) => a - b)[Math.floor(bottoms.length * 0.6)] ?? lowest;
  const isFoot = (row: number) =>
    bottoms.filter((bottom) => Math.abs(bottom - row) <= 1).length >= bottoms.length * 0.4;
  // Bars and bowls, as in "7" and "P", end far above the feet, where no baseline with tails under it lies.
  return ink.area.y + (isFoot(usual) && lowest - usual <= ink.area.height * 0.35 ? usual : lowest);
}

/** Drops an icon or check box from the start: a square that stands apart, and is solid or overhangs the text. */
export function withoutIcon(drawing: Drawing, phrase: Ink): Ink {
  const ink = withoutFaintStart(phrase);
  const { width, height } = ink.area;
  const isBlank = (x: number) => !columnOf(ink, x).some(isVisible);
  let end = 2;
  while (end <= height * 1.4 && !isBlank(end)) end++;
  if (end < 9 || end > height * 1.4 || end + 2 * narrowestIconGap >= width) return ink;
  if (!Array.from({ length: narrowestIconGap }, (_, x) => end + x).every(isBlank)) return ink;
  const [icon, rest] = [trimmed(ink, 0, end), trimmed(ink, end)];
  const aspect = icon.area.width / icon.area.height;
  if (aspect < 0.9 || aspect > 1.35 || rest.area.height < icon.area.height * 0.5) return ink;
  const overhangs =
    icon.area.height >= 13 && icon.area.y <= rest.area.y && bottomOf(icon.area) > baselineOf(rest) + 1;
  // A radio button's ring stands on the line like an O, but is taller than the capitals, and paler.
  const isRing = icon.area.height >= 13 && icon.area.y < rest.area.y && Math.max(...icon.amounts) < 200;
  return overhangs || isRing || isSolid(drawing, icon) ? rest : ink;
}

/** A pale icon leaves only traces beside dark text. */
function withoutFaintStart(ink: Ink): Ink {
  let start = 0;
  while (start < ink.area.width && !columnOf(ink, start).some(isVisible)) start++;
  return start >= 9 ? trimmed(ink, start - 1) : ink;
}

function isSolid(drawing: Drawing, { area, colours }: Ink): boolean {
  let covered = 0;
  for (let y = area.y; y < bottomOf(area); y++) {
    for (let x = area.x; x < area.x + area.width; x++) {
      if (Math.abs((drawing.levels[indexIn(drawing, x, y)] ?? 0) - colours.paper) > 8) covered++;
    }
  }
  return covered >= areaOf(area) * 0.93;
}
