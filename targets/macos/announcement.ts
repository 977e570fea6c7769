import { setTimeout as delay } from 'node:timers/promises';
import type { Desktop } from '../desktop.ts';
import { cf, createDictionary, owning, type Reference } from './core-foundation.ts';

const countdownSeconds = 3;
const pollMs = 50;
const [plainAlert, noTimeLimit, glanceSeconds] = [3, 0, 0.001];

const contentAt = (seconds: number): Reference =>
  createDictionary({
    AlertHeader: `Reprise takes the keyboard and mouse in ${seconds}`,
    AlertMessage: 'Touch either of them to pause it.',
    DefaultButtonTitle: 'Pause',
    AlternateButtonTitle: 'Stop',
  });

/** An agent has no window of its own on macOS, so it gives notice in a system alert and resolves when that has gone. */
export const announce: Desktop['showIndicator'] = async ({ onPause, onStop }) => {
  const alert = owning(contentAt(countdownSeconds), (content) =>
    cf.CFUserNotificationCreate(null, noTimeLimit, plainAlert, new Int32Array(1), content),
  );
  if (!alert) throw new Error('macOS did not show the announcement, so Reprise will not take the desktop.');
  const response = new BigUint64Array(1);
  const answered = () => cf.CFUserNotificationReceiveResponse(alert, glanceSeconds, response) === 0;

  async function countDown(): Promise<void> {
    for (let seconds = countdownSeconds; seconds > 0; seconds--) {
      owning(contentAt(seconds), (content) =>
        cf.CFUserNotificationUpdate(alert, noTimeLimit, plainAlert, content),
      );
      for (let waited = 0; waited < 1000; waited += pollMs) {
        if (answered()) return (Number(response[0]) & 3) === 1 ? onStop() : onPause();
        await delay(pollMs);
      }
    }
  }

  await countDown();
  owning(alert, cf.CFUserNotificationCancel);
  return { bounds: undefined, hide: async () => {} };
};
