import { setTimeout as delay } from 'node:timers/promises';

const attempts = 3;
const answerMs = 5000;
const betweenAttemptsMs = 500;

export async function post(webhook: string, notice: object): Promise<void> {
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
