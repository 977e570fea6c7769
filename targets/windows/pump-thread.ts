import type { Point } from '../../artifacts-schema/geometry.ts';
import type { InputEvent } from '../../artifacts-schema/input.ts';
import type { Undo } from '../desktop.ts';
import { createHooks } from './hooks.ts';
import { createIndicatorWindow, type IndicatorButton } from './indicator-window.ts';
import type { Signature } from './signature.ts';
import type { Link } from './threads.ts';
import { kernel32, user32 } from './win32.ts';

/** The main thread stores in `released` the number of the press that it has finished with. */
export type PumpSettings = { signature: Signature; released: Int32Array };
export type PumpEvent =
  | { kind: 'started'; thread: number }
  | { kind: 'input'; input: InputEvent; timeMs: number }
  | { kind: 'held'; at: Point; press: number }
  | { kind: 'indicator'; button: IndicatorButton };
export type PumpMethods = ReturnType<typeof createMethods>;

/** Windows removes, without a word, a hook that takes longer than its limit: 300 ms by default. */
const longestHoldMs = 200;

function createMethods(link: Link<PumpEvent>, { signature, released }: PumpSettings) {
  let holding = false;
  let press = 0;
  let unhook: Undo | undefined;

  function awaitRelease(): void {
    const deadline = performance.now() + longestHoldMs;
    for (let last; (last = Atomics.load(released, 0)) !== press;)
      if (Atomics.wait(released, 0, last, deadline - performance.now()) === 'timed-out') return;
  }

  const hook = createHooks(signature, (input) => {
    const held = holding && input.kind === 'button' && input.down;
    if (held) link.emit({ kind: 'held', at: input.at, press: ++press });
    link.emit({ kind: 'input', input, timeMs: Date.now() });
    if (held) awaitRelease();
  });

  return {
    ...createIndicatorWindow(signature.tag, (button) => link.emit({ kind: 'indicator', button })),
    /** Hooks again each time, which also brings back a hook that Windows has removed. */
    watch(wanted: { listening: boolean; holding: boolean }): void {
      const unhookFormer = unhook;
      unhook = wanted.listening || wanted.holding ? hook() : undefined;
      unhookFormer?.();
      holding = wanted.holding;
    },
  };
}

/** Hooks and windows need a thread that does nothing but read messages. Any message makes it look for calls. */
export function run(link: Link<PumpEvent>, settings: PumpSettings): void {
  const methods = createMethods(link, settings);
  const message = Buffer.alloc(48);
  // A thread has no queue to post to until it first looks at it.
  user32.PeekMessageW(message, 0, 0, 0, 0);
  link.emit({ kind: 'started', thread: kernel32.GetCurrentThreadId() });
  while (user32.GetMessageW(message, 0, 0, 0) > 0) {
    user32.DispatchMessageW(message);
    link.serveWaiting(methods);
  }
  methods.watch({ listening: false, holding: false });
  methods.hide();
}
