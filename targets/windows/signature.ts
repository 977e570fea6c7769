import { randomInt } from 'node:crypto';
import { distance, type Point } from '../../artifacts-schema/geometry.ts';

/** How the hooks, on their own thread, know the input that this `Desktop` sends. */
export type Signature = {
  /** Carried by every event that we inject. */
  tag: number;
  /** The x, y and time of our latest moves, newest first. SetCursorPos carries no tag. */
  moves: Float64Array;
};

const mostMoves = 512;
const echoMs = 2000;

export const createSignature = (): Signature => ({
  tag: randomInt(1, 2 ** 31),
  moves: new Float64Array(new SharedArrayBuffer(mostMoves * 3 * 8)),
});

export function noteMove({ moves }: Signature, to: Point): void {
  moves.copyWithin(3, 0).set([to.x, to.y, Date.now()]);
}

/**
 * When windows change under the pointer, the system reports a move to where the pointer is, or was a moment ago.
 * Gives a function that is shown every reported move, and says whether it is only such an echo.
 */
export function createEchoTest({ moves }: Signature, start: Point): (at: Point) => boolean {
  let last = { ...start, timeMs: Date.now() };
  function* ours(): Generator<Point & { timeMs: number }, undefined> {
    for (let start = 0; start < moves.length; start += 3) {
      const [x = 0, y = 0, timeMs = 0] = moves.subarray(start, start + 3);
      yield { x, y, timeMs };
    }
  }
  return (at) => {
    const now = Date.now();
    const latest = ours().next().value;
    if (distance(latest && latest.timeMs >= last.timeMs ? latest : last, at) === 0) return true;
    for (const move of ours()) {
      if (move.timeMs + echoMs < now) break;
      if (distance(move, at) === 0) return true;
    }
    last = { x: at.x, y: at.y, timeMs: now };
    return false;
  };
}
