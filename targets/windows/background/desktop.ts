import { isDeepStrictEqual } from 'node:util';
import { contains } from '../../../artifacts-schema/geometry.ts';
import type { InputEvent } from '../../../artifacts-schema/input.ts';
import type { Desktop, Input } from '../../desktop.ts';
import { processOf } from '../hwnd.ts';
import { elevationObstacle } from '../obstacles.ts';
import { user32 } from '../win32.ts';
import { handleOf, listWindows } from '../window-list.ts';
import { composed, printed, refusal, requirePicture } from './picture.ts';
import { createPostedInput } from './posted-input.ts';
import { Stage } from './stage.ts';

const effectMs = 1000;

/** Many applications read the real keyboard and ignore messages. The first character shows which kind this is. */
function provingEffect(input: Input, look: () => Promise<unknown>): Input['type'] {
  return async (text, beforeKey) => {
    const [first = ''] = text;
    if (!first) return;
    const before = await look();
    await input.type(first, beforeKey);
    const deadline = AbortSignal.timeout(effectMs);
    while (isDeepStrictEqual(await look(), before))
      if (deadline.aborted) throw refusal('Typing had no effect on the window');
    await input.type(text.slice(first.length), beforeKey);
  };
}

/** Drives one application with posted messages and PrintWindow, while a person uses the others. */
export function inBackground(desktop: Desktop): Desktop {
  const stage = new Stage();
  const input = createPostedInput(stage);
  const isInFront = () => processOf(user32.GetForegroundWindow()) === stage.pid;

  async function look(): Promise<unknown> {
    const window = stage.focused();
    return window && [window, printed(window, window.bounds), await desktop.accessibility.focused(window)];
  }

  /** Any function key may be the stop key. */
  function concernsUs(event: InputEvent): boolean {
    if (event.kind === 'key') return isInFront() || /^(F\d+|Pause|ScrollLock)$/.test(event.key);
    return (
      event.kind !== 'move' && listWindows().find(({ frame }) => contains(frame, event.at))?.pid === stage.pid
    );
  }

  return {
    ...desktop,
    input: { ...input, type: provingEffect(input, look) },
    windows: async () => stage.windows(),
    focusedWindow: async () => stage.focused()?.id,
    capture: async (area) =>
      composed(
        area,
        stage.windows().filter(({ pid }) => pid === stage.pid),
      ),
    onPersonInput: (listener) =>
      desktop.onPersonInput((event, timeMs) => concernsUs(event) && listener(event, timeMs)),
    heldInput: async () => (isInFront() ? desktop.heldInput() : { keys: [], buttons: [] }),
    /** Asked before every action, so a window that cannot be seen is refused before anything is sent to it. */
    async obstacle(window) {
      const elevated = window && elevationObstacle(handleOf(window));
      if (window && !elevated) requirePicture(window);
      return elevated;
    },
    // Nothing that we hold outlasts this process.
    releaseLeftovers: async () => {},
  };
}
