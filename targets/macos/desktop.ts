import { userInfo } from 'node:os';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Desktop, Input, Undo } from '../desktop.ts';
import { until } from '../native/until.ts';
import { whileOpen } from '../native/while-open.ts';
import { isBlack } from '../perception/pixels.ts';
import { announce } from './announcement.ts';
import { IdleWatch } from './idle-watch.ts';
import { createKeyboard, heldInput } from './keyboard.ts';
import { openNutSurface, type Surface } from './nut-surface.ts';
import { hardware, quartz } from './quartz.ts';
import {
  claimDesktop,
  keepAwake,
  launchCommandOf,
  readClipboard,
  requirePermissions,
  sessionObstacle,
} from './session.ts';
import { answers, listFacts } from './window-facts.ts';

/** Values of CGEventType. Releases are left out, so that the Enter that launched a run does not count. */
const eventTypes = { keyboard: [10, 12], pointer: [1, 3, 5, 6, 7, 22, 25, 27], any: [0xffffffff] };
const pixelsPerNotch = 40;
/** Some applications never answer, and that must not cost each step its whole deadline. */
const answerMs = 500;

const msSince = (types: number[]): number =>
  1000 * Math.min(...types.map((type) => quartz.CGEventSourceSecondsSinceLastEventType(hardware, type)));

function watchedInput({ input }: Surface, watch: IdleWatch): Input {
  const keyboard = createKeyboard();
  return {
    activate: input.activate,
    move: (to) => watch.send(() => input.move(to)),
    button: (button, down) => watch.send(() => input.button(button, down)),
    wheel: (notches) => watch.send(() => input.wheel(notches)),
    key: (key, down) => watch.send(() => keyboard.key(key, down), key),
    async type(text, beforeKey) {
      for (const character of text) {
        await watch.beforeCharacter();
        await beforeKey();
        await watch.send(() => keyboard.character(character));
      }
    },
  };
}

/** Opens the main display of the Mac's logged-in user. It reads no controls, so targets are found by sight. */
export async function openMacDesktop(): Promise<Desktop> {
  requirePermissions();
  const surface = await openNutSurface({ listFacts, unitsPerNotch: pixelsPerNotch });
  const { pointer, ...view } = surface;
  const watch = new IdleWatch({
    keyboardMs: () => msSince(eventTypes.keyboard),
    pointerMs: () => msSince(eventTypes.pointer),
    keysDown: () => heldInput().keys,
    pointer,
  });
  const input = watchedInput(surface, watch);
  const lost = Promise.withResolvers<void>();
  const cleanUps: (Undo | undefined)[] = [];
  const untilClosed = <T extends Undo | undefined>(undo: T): T => (cleanUps.push(undo), undo);
  const nothing = async () => undefined;

  async function blackObstacle() {
    const [main] = await view.monitors();
    const black = main && isBlack(await view.capture(main.bounds));
    return black
      ? ({ kind: 'black', message: 'The screen is black. Wake the display.' } as const)
      : undefined;
  }

  return whileOpen({
    ...view,
    id: `macos-${userInfo().uid}`,
    platform: 'macos',
    input,
    accessibility: { elements: async () => [], elementAt: nothing, focused: nothing, refresh: nothing },
    lost: lost.promise,
    async caughtUp({ pid }, signal) {
      await until(() => !pid || answers(pid), AbortSignal.any([signal, AbortSignal.timeout(answerMs)]));
    },
    onChange: () => () => {},
    launchCommandOf: ({ pid }) => launchCommandOf(pid),
    readClipboard,
    onPersonInput: async (listener) => untilClosed(watch.listen(listener)),
    async holdPresses() {
      throw new UsageError(
        'Reprise cannot record on macOS: it can tell that a person acted, but not how. Write the pack by hand, and import it.',
      );
    },
    claim: async () => untilClosed(claimDesktop()),
    idleMs: async () => msSince(eventTypes.any),
    heldInput: async () => heldInput(),
    obstacle: async () => sessionObstacle() ?? blackObstacle(),
    showIndicator: announce,
    keepAwake: async () => untilClosed(keepAwake()),
    async releaseLeftovers({ keys, buttons }) {
      for (const button of buttons) await input.button(button, false);
      for (const key of keys) await input.key(key, false);
    },
    async close() {
      for (const undo of cleanUps) undo?.();
      lost.resolve();
      await lost.promise;
    },
  });
}
