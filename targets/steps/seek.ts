import { centreOf } from '../../artifacts-schema/geometry.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Target } from '../../artifacts-schema/target.ts';
import { expectUncovered, type Remedy } from './guard.ts';
import { type Row, rowsInView, searchColumn } from './rows.ts';
import type { Session } from './session.ts';
import { awaitStillness } from './stillness.ts';

const longestSearchMs = 30_000;
const mostRowsSearched = 20_000;
const mostNotches = 4096;

const keysOf = (rows: Row[]) => rows.map(({ key }) => key);
const placesOf = (rows: Row[]) => rows.map(({ key, area }) => `${key}@${area.y}`).join();

/** A list under the wheel. */
class Wheel {
  rows: Row[] = [];
  private readonly session: Session;
  private readonly window: WindowInfo;
  private readonly target: Target;
  private readonly deadline = performance.now() + longestSearchMs;

  constructor(session: Session, window: WindowInfo, target: Target) {
    [this.session, this.window, this.target] = [session, window, target];
  }

  async look(): Promise<void> {
    this.rows = await rowsInView(this.session, this.window, this.target);
  }

  /** False if the list did not move, or the time is up. */
  async turn(notches: number): Promise<boolean> {
    const { session, window, rows } = this;
    const middle = rows[rows.length >> 1];
    if (!middle || performance.now() > this.deadline) return false;
    const point = centreOf(middle.area);
    expectUncovered(await session.desktop.windows(), { window, point });
    await session.hands.ready(window, point);
    await session.hands.move(point);
    await session.hands.wheel({ x: 0, y: notches });
    await session.desktop.caughtUp(window, session.signal);
    await awaitStillness(session, window);
    await this.look();
    return placesOf(this.rows) !== placesOf(rows);
  }

  private get middleCell() {
    return this.rows[this.rows.length >> 1]?.element;
  }

  async middleRow(): Promise<number | undefined> {
    return (await searchColumn(this.session, this.middleCell, this.target, 0))?.own;
  }

  /** Where the table says that the row is. Nothing if it cannot say. */
  async wantedRow(): Promise<number | undefined> {
    const line = this.rows.filter(({ area }) => area.y === this.middleCell?.bounds.y);
    for (const { element } of line) {
      const [row] = (await searchColumn(this.session, element, this.target, mostRowsSearched))?.rows ?? [];
      if (row !== undefined) return row;
    }
    return undefined;
  }
}

/** Goes straight to a row whose number is known, learning on the way how far a notch goes. */
async function steer(wheel: Wheel, wanted: number, isInView: () => Promise<boolean>): Promise<void> {
  let at = await wheel.middleRow();
  for (let rowsPerNotch = Infinity; at !== undefined && at !== wanted;) {
    const notches = Math.min(mostNotches, Math.max(1, Math.round(Math.abs(wanted - at) / rowsPerNotch)));
    if (!(await wheel.turn(Math.sign(wanted - at) * notches)) || (await isInView())) return;
    const before = at;
    at = await wheel.middleRow();
    rowsPerNotch = Math.max(0.5, Math.abs((at ?? before) - before)) / notches;
  }
}

/** Turns the pages to one end of the list, as fast as leaves no row unseen. True if it found the row. */
async function sweep(wheel: Wheel, direction: number, isInView: () => Promise<boolean>): Promise<boolean> {
  for (let notches = 1; ;) {
    const before = keysOf(wheel.rows);
    if (!(await wheel.turn(direction * notches))) return false;
    if (await isInView()) return true;
    const stayed = keysOf(wheel.rows).filter((key) => before.includes(key)).length / before.length;
    if (stayed > 0.6 && notches < 16) notches *= 2;
    else if (stayed === 0 && notches > 1) {
      await wheel.turn(-direction * notches);
      notches >>= 1;
    }
  }
}

/** Scrolls a list until the row that a parameter names is in view, or all of it has been seen. */
export async function seek(
  session: Session,
  { window, target, isInView }: Extract<Remedy, { kind: 'seek' }>,
): Promise<void> {
  const wheel = new Wheel(session, window, target);
  await wheel.look();
  const wanted = await wheel.wantedRow();
  if (wanted !== undefined) await steer(wheel, wanted, isInView);
  else if (!(await sweep(wheel, 1, isInView))) await sweep(wheel, -1, isInView);
}
