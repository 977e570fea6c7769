import type { Target } from '../../artifacts-schema/target.ts';
import type { Remedy } from './guard.ts';
import { searchColumn } from './rows.ts';
import type { Session } from './session.ts';
import { Wheel } from './wheel.ts';

/** A list that loads more at its end has none. */
const longestSearchMs = 300_000;
const mostRowsSearched = 20_000;
const mostNotches = 4096;

type Search = { session: Session; target: Target; wheel: Wheel; isInView: () => Promise<boolean> };

const middleRow = async ({ session, wheel, target }: Search) =>
  (await searchColumn(session, wheel.middle?.element, target, 0))?.own;

/** Where the table says that the row is. Nothing if it cannot say. */
async function wantedRow({ session, wheel, target }: Search): Promise<number | undefined> {
  for (const { element } of wheel.rows.filter(({ area }) => area.y === wheel.middle?.area.y)) {
    const [row] = (await searchColumn(session, element, target, mostRowsSearched))?.rows ?? [];
    if (row !== undefined) return row;
  }
  return undefined;
}

/** Goes straight to a row whose number is known, learning on the way how far a notch goes. */
async function steer(search: Search, wanted: number): Promise<void> {
  const deadline = performance.now() + longestSearchMs;
  let at = await middleRow(search);
  for (let rowsPerNotch = Infinity; at !== undefined && at !== wanted && performance.now() < deadline;) {
    const notches = Math.min(mostNotches, Math.max(1, Math.round(Math.abs(wanted - at) / rowsPerNotch)));
    if (!(await search.wheel.turn(Math.sign(wanted - at) * notches)) || (await search.isInView())) return;
    const before = at;
    at = await middleRow(search);
    rowsPerNotch = Math.max(0.5, Math.abs((at ?? before) - before)) / notches;
  }
}

async function sweep({ wheel, isInView }: Search): Promise<void> {
  const deadline = performance.now() + longestSearchMs;
  for (const direction of [1, -1]) {
    if (direction < 0) await wheel.rewind();
    if (await isInView()) return;
    for await (const _ of wheel.pages(direction)) {
      if (performance.now() > deadline) return;
      if (await isInView()) return wheel.rest();
    }
  }
}

/** Scrolls a list until the row that a parameter names is in view, or all of it has been seen. */
export async function seek(
  session: Session,
  { window, target, isInView }: Extract<Remedy, { kind: 'seek' }>,
): Promise<void> {
  const search = { session, target, isInView, wheel: await Wheel.over(session, window, target) };
  const wanted = await wantedRow(search);
  await (wanted === undefined ? sweep(search) : steer(search, wanted));
}
