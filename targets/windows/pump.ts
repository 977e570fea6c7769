import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Point, Rect } from '../../artifacts-schema/geometry.ts';
import type { InputEvent } from '../../artifacts-schema/input.ts';
import type { Desktop, Undo } from '../desktop.ts';
import type { PumpEvent, PumpMethods, PumpSettings } from './pump-thread.ts';
import type { Signature } from './signature.ts';
import { startThread } from './threads.ts';
import { user32 } from './win32.ts';

const messages = { quit: 0x12, wake: 0x8000 };

/** The main thread's side of the thread that holds the hooks and the indicator. */
export async function startPump(signature: Signature) {
  const listeners = new Set<(event: InputEvent, timeMs: number) => void>();
  const inspectors = new Set<(at: Point) => Promise<void>>();
  const released = new Int32Array(new SharedArrayBuffer(4));
  const started = Promise.withResolvers<number>();
  let indicator: { onPause: () => void; onStop: () => void; hidden?: Rect } | undefined;

  async function inspect(at: Point, press: number): Promise<void> {
    await Promise.allSettled([...inspectors].map((inspector) => inspector(at)));
    Atomics.store(released, 0, press);
    Atomics.notify(released, 0);
  }

  const thread = startThread<PumpMethods, PumpEvent>(
    'pump',
    { signature, released } satisfies PumpSettings,
    (event) => {
      if (event.kind === 'started') started.resolve(event.thread);
      else if (event.kind === 'input') for (const listener of listeners) listener(event.input, event.timeMs);
      else if (event.kind === 'held') void inspect(event.at, event.press);
      else indicator?.[event.button === 'pause' ? 'onPause' : 'onStop']();
    },
  );
  const threadId = await Promise.race([started.promise, thread.ended]);
  const post = (message: number) => user32.PostThreadMessageW(threadId, message, 0, 0);
  // Node waits for its threads before it exits, and cannot interrupt this one.
  const quit = () => post(messages.quit);
  process.prependOnceListener('exit', quit);

  const call: typeof thread.call = (method, ...values) => {
    const answer = thread.call(method, ...values);
    post(messages.wake);
    return answer;
  };

  async function subscribe<T>(subscribers: Set<T>, subscriber: T): Promise<Undo> {
    const watch = () => call('watch', { listening: listeners.size > 0, holding: inspectors.size > 0 });
    subscribers.add(subscriber);
    await watch();
    return () => {
      subscribers.delete(subscriber);
      // It fails only if the thread has ended, and its hooks with it.
      watch().catch(() => {});
    };
  }

  const desktop: Pick<Desktop, 'lost' | 'onPersonInput' | 'holdPresses' | 'showIndicator'> = {
    lost: thread.ended.catch(() => {}),
    onPersonInput: (listener) => subscribe(listeners, listener),
    holdPresses: (inspector) => subscribe(inspectors, inspector),
    async showIndicator(handlers) {
      const { bounds, inCaptures } = await call('show');
      indicator = { ...handlers, hidden: inCaptures ? bounds : undefined };
      async function hide(): Promise<void> {
        await Promise.race([call('hide'), desktop.lost]);
        indicator = undefined;
      }
      return { bounds, hide };
    },
  };

  return {
    desktop,
    /** The part of the screen that a capture must black out. */
    hiddenArea: () => indicator?.hidden,
    /** Lets timers and the caller's messages in, and then reports all that a person has done so far. */
    reportInput: async (): Promise<void> => {
      await nextTurn();
      thread.deliverEvents();
    },
    async stop(): Promise<void> {
      process.off('exit', quit);
      quit();
      await desktop.lost;
    },
  };
}
