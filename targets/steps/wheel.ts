import { centreOf, union } from '../../artifacts-schema/geometry.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import type { Target } from '../../artifacts-schema/target.ts';
import { expectUncovered, Remediable } from './guard.ts';
import { hasMoved, ListMap } from './list-map.ts';
import { type Row, rowsInView } from './rows.ts';
import { describeWindow } from './run-windows.ts';
import type { Session } from './session.ts';
import { awaitStillness, Quiet } from './stillness.ts';
import { Unmet, waitFor } from './waiting.ts';

/** A list that has not moved for this long, or for several times its slowest answer, is at its end. */
const shortestPatienceMs = 150;
/** What a turn moves of the view. The rest is seen twice, which shows that nothing went by unseen. */
const pageShare = 0.62;

/** A grid of icons has several entries on a line. */
const lineCount = (rows: Row[]) => new Set(rows.map(({ area }) => area.y)).size;

/** A list under the wheel. */
export class Wheel {
  rows: Row[] = [];
  private readonly map = new ListMap();
  private readonly session: Session;
  private readonly window: WindowInfo;
  private readonly target: Target;
  private pixelsPerNotch = 0;
  private patienceMs = shortestPatienceMs;

  private constructor(session: Session, window: WindowInfo, target: Target) {
    [this.session, this.window, this.target] = [session, window, target];
  }

  static async over(session: Session, window: WindowInfo, target: Target): Promise<Wheel> {
    const wheel = new Wheel(session, window, target);
    await wheel.look();
    wheel.map.add(wheel.rows, 0);
    return wheel;
  }

  /** How far down the list has scrolled since it was first looked at, in pixels. */
  get offset(): number {
    return this.map.offset;
  }

  get middle(): Row | undefined {
    return this.rows[this.rows.length >> 1];
  }

  /** The height of a row. */
  get pitch(): number {
    return this.area.height / Math.max(1, this.rows.length - 1);
  }

  private get area() {
    return this.rows.length > 0 ? this.rows.map(({ area }) => area).reduce(union) : this.window.bounds;
  }

  private async look(): Promise<void> {
    const { session, window } = this;
    this.rows = await rowsInView(session, window, this.target);
    const front = (await session.desktop.windows()).find(({ focused }) => focused);
    if (!front || front.application === window.application) return;
    const covered = new Remediable(`${describeWindow(front)} came in front of the list.`, {
      kind: 'activate',
      window,
    });
    // Ends the wait for the list to move.
    throw Object.assign(covered, { patienceMs: 0 });
  }

  /** Waits until the list has stopped gliding. */
  async rest(): Promise<void> {
    await awaitStillness(this.session, this.window, this.area);
    await this.look();
  }

  /**
   * False if the list did not move. The first move that is drawn may be of some notches only, so it waits for the list
   * to rest, unless `hasArrived` knows better.
   */
  async turn(notches: number, at = this.middle, hasArrived?: () => boolean): Promise<boolean> {
    const { session, window, rows: before } = this;
    if (!at) return false;
    const point = centreOf(at.area);
    expectUncovered(await session.desktop.windows(), { window, point });
    await session.hands.ready(window, point);
    await session.hands.move(point);
    await session.hands.wheel({ x: 0, y: notches });
    // A tree can lag behind the pixels, and is slow to read.
    if (this.target.element) await this.rest();
    const moved = await this.awaitMove(before);
    if (moved && !this.target.element && !hasArrived?.()) await this.rest();
    return moved;
  }

  private awaitMove(before: Row[]): Promise<boolean> {
    const { session, window } = this;
    const began = performance.now();
    const quiet = new Quiet();
    return waitFor(session, Infinity, async () => {
      await session.desktop.caughtUp(window, session.signal);
      const waitedMs = performance.now() - began;
      await this.look();
      const moved = hasMoved(before, this.rows);
      if (moved) this.patienceMs = Math.max(this.patienceMs, 3 * waitedMs);
      else if (!quiet.hasLasted(this.patienceMs)) throw new Unmet();
      return moved;
    });
  }

  /** Turns towards one end of the list, as fast as leaves no row unseen, and yields at each new view. */
  async *pages(direction: number): AsyncGenerator<void> {
    for (let mostNotches = Infinity; ; yield) {
      const { rows: before, area, middle, offset: from } = this;
      const fitting = this.pixelsPerNotch && Math.floor((area.height * pageShare) / this.pixelsPerNotch);
      const notches = Math.max(1, Math.min(mostNotches, fitting));
      const offsetNow = () => this.map.offsetOf(before, this.rows, Math.min(2, notches));
      const due = from + direction * notches * this.pixelsPerNotch;
      const hasArrived = () => due !== from && Math.abs((offsetNow() ?? Infinity) - due) <= notches + 1;
      if (!(await this.turn(direction * notches, middle, hasArrived))) return;
      const offset = offsetNow();
      if (this.rows.length === 0 || (offset === undefined && notches > 1)) {
        const beyond = this.rows;
        await this.turn(-direction * notches, middle);
        this.map.add(this.rows, this.map.offsetOf(beyond, this.rows, 1) ?? from);
        if (notches === 1) return;
        mostNotches = notches >> 1;
        continue;
      }
      const newRows = this.map.add(this.rows, offset ?? from + direction * area.height);
      this.pixelsPerNotch = Math.max(this.pixelsPerNotch, Math.abs(this.offset - from) / notches);
      // The list has ended, and the wheel has gone on to move the page around it.
      if (newRows === 0 && lineCount(this.rows) < lineCount(before) - 3) return;
    }
  }

  /** Goes back to where it began in one turn, or `beyond` that by a notch. */
  async rewind(beyond?: 'beyond'): Promise<void> {
    const { rows: before, offset, pixelsPerNotch } = this;
    const distance = offset === 0 ? 0 : Math.abs(offset) / pixelsPerNotch;
    const notches = -Math.sign(offset) * (beyond ? Math.floor(distance) + 1 : Math.round(distance));
    if (notches === 0 || !(await this.turn(notches))) return;
    this.map.add(this.rows, this.map.offsetOf(before, this.rows, 1) ?? offset + notches * pixelsPerNotch);
  }
}
