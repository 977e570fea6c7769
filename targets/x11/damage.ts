import { type Rect, union } from '../../artifacts-schema/geometry.ts';
import type { Undo } from '../desktop.ts';
import type { Connection } from './connection.ts';

const asBoundsGrow = 2;
const onceUntilRepaired = 3;

/** One event stands for all the drawing since the last, so a busy screen cannot flood us. */
export async function watchDamage(x: Connection): Promise<(listener: () => void) => Undo> {
  const damage = await x.extension('damage');
  const id = x.client.AllocID();
  const listeners = new Set<() => void>();
  damage.Create(id, x.root, onceUntilRepaired);
  x.onEvent(({ code, bytes }) => {
    if (code !== damage.firstEvent || bytes.readUInt32LE(8) !== id || listeners.size === 0) return;
    damage.Subtract(id, 0, 0);
    for (const listener of listeners) listener();
  });
  return (listener) => {
    const own = () => listener();
    if (listeners.size === 0) damage.Subtract(id, 0, 0);
    listeners.add(own);
    return () => listeners.delete(own);
  };
}

/** Where the screen has been drawn on. */
export class DamagedArea {
  /** Around all that has been reported since `take` was last called. */
  latest: Rect | undefined;
  readonly #x: Connection;
  readonly #repair: () => void;

  static async open(x: Connection): Promise<DamagedArea> {
    const damage = await x.extension('damage');
    const id = x.client.AllocID();
    const damaged = new DamagedArea(x, () => damage.Subtract(id, 0, 0));
    x.onEvent(({ code, bytes }) => {
      if (code !== damage.firstEvent || bytes.readUInt32LE(8) !== id) return;
      const area = {
        x: bytes.readInt16LE(16),
        y: bytes.readInt16LE(18),
        width: bytes.readUInt16LE(20),
        height: bytes.readUInt16LE(22),
      };
      damaged.latest = joined(damaged.latest, area);
    });
    damage.Create(id, x.root, asBoundsGrow);
    return damaged;
  }

  private constructor(x: Connection, repair: () => void) {
    [this.#x, this.#repair] = [x, repair];
  }

  /**
   * Around all that was drawn since the last call. What is reported while it waits is given next time too, because
   * the server does not report drawing within bounds that it has already sent.
   */
  async take(): Promise<Rect | undefined> {
    const earlier = this.latest;
    this.latest = undefined;
    this.#x.batch();
    this.#repair();
    await this.#x.sync();
    return joined(earlier, this.latest);
  }
}

export const joined = (a: Rect | undefined, b: Rect | undefined): Rect | undefined =>
  a && b ? union(a, b) : (a ?? b);
