import { centreOf, contains, grow, type Rect, relativeTo, union } from '../../artifacts-schema/geometry.ts';
import type { Target } from '../../artifacts-schema/target.ts';
import { literal } from '../../artifacts-schema/template.ts';
import type { View } from '../../artifacts-schema/trace.ts';
import { findTextOn } from '../../targets/perception/find-text.ts';
import { isHighlighted, listNear } from '../../targets/perception/lists.ts';
import { pageOf } from '../../targets/perception/page.ts';
import { bestReading } from '../../targets/perception/read-text.ts';
import { changesBeyondFocus, isGlowAt } from '../../targets/perception/restless.ts';
import { viewOf } from './demonstration.ts';
import type { Act } from './entries.ts';
import { firstEventOf } from './gestures.ts';
import { listAt } from './row-targets.ts';
import type { Workbench } from './workbench.ts';

/**
 * With no accessibility, the list entry that a click selected, by its words. The demonstration must show that it did
 * no more: it moved a highlight, which stayed when the pointer had left, and drew nothing beyond the list.
 */
export async function selectedEntry(
  { demonstration, restless }: Workbench,
  act: Act,
  view: View,
  later: Act[],
): Promise<Target | undefined> {
  const isPlain =
    act.kind === 'click' && act.count === 1 && act.button === 'left' && act.modifiers.length === 0;
  const [next] = later;
  const away = later.find((other) => 'spot' in other);
  if (!isPlain || act.spot.element || act.window.kind === 'popup' || !next || !away) return undefined;
  const frameAt = (other: Act) =>
    demonstration.frame(viewOf(demonstration.sceneBefore(firstEventOf(other)), act.window));
  const [was, now, left] = await Promise.all([demonstration.frame(view), frameAt(next), frameAt(away)]);
  if (!was || !now || !left) return undefined;

  const [page, point] = [pageOf(was), relativeTo(act.spot.at, act.window.bounds)];
  const entries = listNear(page, point);
  const isOnLine = ({ y, height }: Rect, at: number) => Math.abs(y + height / 2 - at) <= height * 0.75;
  const entry = entries.find(({ area }) => isOnLine(area, point.y) && contains(grow(area, 12), point));
  if (!entry || isHighlighted(was, entry.area)) return undefined;
  if (![now, left].every((frame) => isHighlighted(frame, entry.area))) return undefined;
  const pointer = relativeTo(away.spot.at, act.window.bounds);
  if (isOnLine(entry.area, pointer.y)) return undefined;

  const column = grow(entries.map(({ area }) => area).reduce(union), entry.area.height);
  const isOfTheList = ({ x, y, width, height }: Rect) =>
    y >= column.y &&
    y + height <= column.y + column.height &&
    x < column.x + column.width &&
    x + width > column.x;
  const beyond = changesBeyondFocus(was, now, restless.areasIn(act.window)).filter(
    (change) => !isOfTheList(change) && !(next === away && isGlowAt(change, pointer)),
  );
  if (beyond.length > 0) return undefined;
  const text = await bestReading(page, entry);
  const { matches, unsure } = await findTextOn(page, text);
  const isName = /\p{L}{3}/u.test(text) && matches.length === 1 && unsure.length === 0;
  return isName ? { text: literal(text), list: listAt(was, centreOf(entry.area)) } : undefined;
}
