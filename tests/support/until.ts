import { setTimeout as delay } from 'node:timers/promises';

/**
 * Resolves with the first truthy result of `condition`. One that throws is tried again, so it may hold an
 * `expect`, which has to be followed by `return true`; `eventually` does that.
 */
export async function until<T>(
  condition: () => T | Promise<T>,
  what = String(condition),
  deadlineMs = 30_000,
): Promise<NonNullable<T>> {
  let failure;
  for (const deadline = Date.now() + deadlineMs; Date.now() < deadline; await delay(10)) {
    try {
      const result = await condition();
      if (result) return result;
      failure = undefined;
    } catch (error) {
      failure = error;
    }
  }
  throw failure ?? new Error(`Gave up waiting for ${what}`);
}

/** Waits until the assertions pass, and otherwise fails as the last attempt did. */
export const eventually = (assertions: () => unknown) =>
  until(async () => {
    await assertions();
    return true;
  });
