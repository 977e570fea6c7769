import { randomInt } from 'node:crypto';
import { distance, type Point } from '../../artifacts-schema/geometry.ts';

/** How the hooks, on their own thread, know the input that this `Desktop` sends. */
export type Signature = {
  /** Carried by every event that we inject. */
  tag: number;
  /** The x, y and time of our latest moves, newest first. SetCursorPos carries no tag. */
  moves: Float64Array;
};

const mostMoves = 16;
const echoMs = 500;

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
  return (at) => {
    const now = Date.now();
    const ours = Array.from({ length: mostMoves }, (_, index) => {
      const [x = 0, y = 0, timeMs = 0] = moves.subarray(3 * index);
      return { x, y, timeMs };
    });
    const place = ours[0] && ours[0].timeMs >= last.timeMs ? ours[0] : last;
    const isEcho = [place, ...ours.filter(({ timeMs }) => now < timeMs + echoMs)].some(
      (known) => distance(known, at) === 0,
    );
    if (!isEcho) last = { x: at.x, y: at.y, timeMs: now };
    return isEcho;
  };
}
