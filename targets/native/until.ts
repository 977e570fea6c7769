import { setTimeout as delay } from 'node:timers/promises';

/** Waits for something of which the system gives no event, and says whether it came before `signal` aborted. */
export async function until(condition: () => unknown, signal: AbortSignal): Promise<boolean> {
  while (!(await condition())) {
    if (signal.aborted) return false;
    await delay(1);
  }
  return true;
}
