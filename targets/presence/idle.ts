import { setTimeout as delay } from 'node:timers/promises';
import type { Desktop } from '../desktop.ts';
import { awaitHandsOff, isRelease } from './person.ts';

export const idleForMs = 3000;

/**
 * The idle counter alone would count the Enter that launched the run, and the run before this one. So when it is
 * short, the rest of the time is spent watching for a person.
 */
export async function isIdle(desktop: Desktop, signal: AbortSignal): Promise<boolean> {
  const wait = { stillMs: 0, patienceMs: idleForMs, lastInputAt: () => -Infinity, signal };
  if (await awaitHandsOff(desktop, wait)) return false;
  const remainingMs = idleForMs - (await desktop.idleMs());
  if (remainingMs <= 0) return true;
  const verdict = Promise.withResolvers<boolean>();
  const stopListening = await desktop.onPersonInput((event) => {
    if (!isRelease(event)) verdict.resolve(false);
  });
  try {
    return await Promise.race([verdict.promise, delay(remainingMs, true, { signal })]);
  } finally {
    stopListening();
  }
}
