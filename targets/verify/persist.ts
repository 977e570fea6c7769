import { setTimeout as delay } from 'node:timers/promises';

/** Something that may pass by itself, such as a database in the middle of a commit. */
export class Busy extends Error {}

export const defaultWaitMs = 5000;
const longestPauseMs = 100;

/** Looks until `isFinal` accepts what it saw, with a last look at the deadline. Nothing announces every kind of write. */
export async function lookUntil<T>(
  look: () => T | Promise<T>,
  isFinal: (seen: T) => boolean,
  waitMs: number,
  signal?: AbortSignal,
): Promise<T> {
  const deadline = performance.now() + waitMs;
  for (let pauseMs = 2; ; pauseMs = Math.min(pauseMs * 1.5, longestPauseMs)) {
    const started = performance.now();
    const seen = await look();
    if (isFinal(seen) || started >= deadline) return seen;
    // A costly look leaves the application at least half of the time.
    const now = performance.now();
    await delay(Math.max(0, Math.min(Math.max(pauseMs, now - started), deadline - now)), undefined, {
      signal,
    });
  }
}

export async function whenNotBusy<T>(read: () => T | Promise<T>, signal?: AbortSignal): Promise<T> {
  const attempt = async () => {
    try {
      return await read();
    } catch (error) {
      if (error instanceof Busy) return error;
      throw error;
    }
  };
  const result = await lookUntil(attempt, (seen) => !(seen instanceof Busy), defaultWaitMs, signal);
  if (result instanceof Busy) throw result;
  return result;
}
