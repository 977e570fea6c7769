import { setTimeout as delay } from 'node:timers/promises';
import type { BatchPlan, BatchProgress } from '../../artifacts-schema/batch.ts';
import { describeCounts } from '../../artifacts-schema/batch-progress.ts';

const attempts = 3;
const answerMs = 5000;
const betweenAttemptsMs = 500;

/** It carries counts and no cell. `text` is what chat services show. */
export async function announce({ webhook }: BatchPlan, event: 'paused' | 'finished' | 'stopped', progress: BatchProgress): Promise<void> {
  if (!webhook) return;
  const { batchId, name, counts, waits } = progress;
  const why = waits.map(({ message }) => ` ${message}`).join('');
  const text = `Reprise: the batch of ${name} has ${event}, with ${describeCounts(counts)}.${why}`;
  const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ event, batchId, name, counts, text }) };
  for (let attempt = 1; ; attempt++) {
    try {
      const response = await fetch(webhook, { ...request, redirect: 'error', signal: AbortSignal.timeout(answerMs) });
      await response.body?.cancel();
      if (!response.ok) throw new Error(`The webhook answered ${response.status}.`);
      return;
    } catch (error) {
      if (attempt === attempts) throw error;
      await delay(betweenAttemptsMs);
    }
  }
}
