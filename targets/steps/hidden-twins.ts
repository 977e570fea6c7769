import { centreOf, contains, offsetBy, type Rect, relativeTo } from '../../artifacts-schema/geometry.ts';
import type { Target } from '../../artifacts-schema/target.ts';
import { fill, parametersIn } from '../../artifacts-schema/template.ts';
import { findTextOn } from '../perception/find-text.ts';
import { type Located, NotSingledOut } from './located.ts';
import { mostRowsCheckedForTwins } from './rows.ts';
import { describeWindow } from './run-windows.ts';
import type { Session } from './session.ts';
import { Wheel } from './wheel.ts';

/** A row that the list's edge cuts is shorter, and is whole in the next view. Bold type is a little wider. */
const mayBeTwin = (area: Rect, of: Rect) =>
  area.height >= of.height - 1 && Math.abs(area.width / of.width - 1) <= 0.25;

/** A first or last row may be cut, and unreadable. It is whole in another view, or at the `end` that the list has reached. */
function mayBeCut({ rows, pitch }: Wheel, { y }: Rect, end: number): boolean {
  const tops = rows.map(({ area }) => area.y);
  return (end >= 0 && y < Math.min(...tops) + pitch / 2) || (end <= 0 && y > Math.max(...tops) - pitch / 2);
}

async function expectNoneInView(
  wheel: Wheel,
  { window, area }: Located,
  text: string,
  end = 0,
): Promise<void> {
  const page = wheel.middle?.page;
  if (!page) return;
  const alike = page.texts.filter((ink) => mayBeTwin(ink.area, area));
  const { matches, unsure } = await findTextOn(page, text, alike);
  const onScreen = (place: Rect) => offsetBy(place, window.bounds);
  const places = [
    ...matches.map(onScreen),
    ...unsure.map(onScreen).filter((place) => !mayBeCut(wheel, place, end)),
  ];
  const isItself = (place: Rect) => contains(area, offsetBy(centreOf(place), { x: 0, y: wheel.offset }));
  if (places.every(isItself)) return;
  throw new NotSingledOut(
    `More than one row in ${describeWindow(window)} shows "${text}", and one was out of view. It will not choose between them.`,
    places,
    2,
  );
}

/**
 * Pixels show only the rows in view, so the rest of the list is looked through, and the list is then put back.
 * Says whether it turned the wheel.
 */
export async function expectNoHiddenTwin(
  session: Session,
  target: Target | undefined,
  spot: Located | undefined,
): Promise<boolean> {
  if (!target?.list || !spot || spot.element || parametersIn(target.text ?? '').length === 0) return false;
  const { window, area } = spot;
  const { x, y } = relativeTo(centreOf(area), window.bounds);
  const list = { x: x / window.bounds.width, y: y / window.bounds.height };
  const wheel = await Wheel.over(session, window, { list });
  if (!wheel.rows.some((row) => contains(row.area, centreOf(area)))) return false;
  const text = fill(target.text ?? '', session.values);
  const reach = mostRowsCheckedForTwins * wheel.pitch;
  const lookThrough = async (direction: number) => {
    for await (const _ of wheel.pages(direction)) {
      await expectNoneInView(wheel, spot, text);
      if (Math.abs(wheel.offset) > reach) return;
    }
    await expectNoneInView(wheel, spot, text, direction);
  };
  await lookThrough(1);
  const hasScrolled = wheel.offset > 0;
  await wheel.rewind('beyond');
  // A list that stops where it began, when it was turned further, began at its top.
  if (hasScrolled && wheel.offset === 0) return true;
  await expectNoneInView(wheel, spot, text);
  await lookThrough(-1);
  await wheel.rewind();
  return true;
}
