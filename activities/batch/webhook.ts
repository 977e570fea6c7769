import { setTimeout as delay } from 'node:timers/promises';
import { describeCounts } from '../../artifacts-schema/batch-progress.ts';
import type { BatchPlan, BatchProgress } from '../../artifacts-schema/batch.ts';

const attempts = 3;
const answerMs = 5000;
const betweenAttemptsMs = 500;

/** `text` is what chat services show. */
type Notice = {
  event: 'paused' | 'finished' | 'stopped' | 'refused' | 'regressed';
  name: string;
  text: string;
} & Partial<Pick<BatchProgress, 'batchId' | 'counts'>>;

export async function post(webhook: string | undefined, notice: Notice): Promise<void> {
  if (!webhook) return;
  const request = {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(notice),
  };
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await fetch(webhook, {
        ...request,
        redirect: 'error',
        signal: AbortSignal.timeout(answerMs),
      });
      await response.body?.cancel();
      if (!response.ok) throw new Error(`The webhook answered ${response.status}.`);
      return;
    } catch (error) {
      if (attempt === attempts) throw error;
      await delay(betweenAttemptsMs);
    }
  }
}

/** It carries counts, and no cell. */
export function announce(
  { webhook }: BatchPlan,
  event: Notice['event'],
  { batchId, name, counts, waits }: BatchProgress,
): Promise<void> {
  const why = waits.map(({ message }) => ` ${message}`).join('');
  const text = `The batch of ${name} has ${event}, with ${describeCounts(counts)}.${why}`;
  return post(webhook, { event, batchId, name, counts, text });
}
