import { setTimeout as delay } from 'node:timers/promises';
import type { Accessibility } from '../../desktop.ts';
import { startThread } from '../threads.ts';
import { handleOf } from '../window-list.ts';
import type { Queries } from './thread.ts';

const answerMs = 5000;

/** Started with the desktop, so that it is ready before the first press has to be inspected. */
export function startAccessibility() {
  const { call, stop } = startThread<Queries>('accessibility');

  async function inTime<T>(query: (deadline: number) => Promise<T>): Promise<T | undefined> {
    const answered = new AbortController();
    const answer = query(Date.now() + answerMs).finally(() => answered.abort());
    return Promise.race([answer, delay(answerMs, undefined, answered).catch(() => answer)]).catch(
      () => undefined,
    );
  }

  const accessibility: Accessibility = {
    async elements(window, filter) {
      const found = await inTime((deadline) =>
        call('elements', deadline, handleOf(window), window.bounds, filter?.roles),
      );
      return found?.filter(({ name }) => filter?.name?.(name) ?? true) ?? [];
    },
    elementAt: (window, point) => inTime((deadline) => call('elementAt', deadline, handleOf(window), point)),
    focused: (window) => inTime((deadline) => call('focused', deadline, handleOf(window))),
    refresh: (element) => inTime((deadline) => call('refresh', deadline, element)),
  };
  // A call into an application that has hung may never return.
  return { accessibility, stop: () => inTime(stop) };
}
