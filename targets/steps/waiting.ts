import type { Desktop } from '../desktop.ts';

/** The screen is not yet as a step needs it. The message says how, as a sentence. */
export class Unmet extends Error {
  /** How long it is worth waiting for this to pass, if less than the deadline. */
  patienceMs = Infinity;
}

/** Waiting longer cannot help. */
export class Hopeless extends Unmet {
  override patienceMs = 0;
}

// A control can become enabled without drawing anything, so change events alone would miss it.
const shortestPollMs = 4;
const longestPollMs = 100;

/** Repeats `look` at each change on the desktop until it stops throwing `Unmet`. At the deadline that is thrown. */
export async function waitFor<T>(
  { desktop, signal }: { desktop: Desktop; signal: AbortSignal },
  timeoutMs: number,
  look: () => Promise<T>,
): Promise<T> {
  const began = performance.now();
  let change = Promise.withResolvers<void>();
  const wake = () => change.resolve();
  const unsubscribe = desktop.onChange(wake);
  signal.addEventListener('abort', wake);
  try {
    for (;;) {
      signal.throwIfAborted();
      change = Promise.withResolvers();
      const waitedMs = performance.now() - began;
      try {
        return await look();
      } catch (error) {
        if (!(error instanceof Unmet) || waitedMs >= Math.min(timeoutMs, error.patienceMs)) throw error;
      }
      const poll = setTimeout(wake, Math.min(longestPollMs, shortestPollMs + waitedMs / 50));
      await change.promise;
      clearTimeout(poll);
    }
  } finally {
    unsubscribe();
    signal.removeEventListener('abort', wake);
  }
}

/** The `Unmet` that `attempt` throws, if any. */
export async function unmetBy(attempt: Promise<unknown>): Promise<Unmet | undefined> {
  try {
    await attempt;
    return undefined;
  } catch (error) {
    if (error instanceof Unmet) return error;
    throw error;
  }
}
