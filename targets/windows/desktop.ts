import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Desktop, Undo } from '../desktop.ts';
import { bind } from '../native/ffi.ts';
import { whileOpen } from '../native/while-open.ts';
import { startAccessibility } from './accessibility/reader.ts';
import { inBackground } from './background/desktop.ts';
import { caughtUp } from './caught-up.ts';
import { processOf } from './hwnd.ts';
import { createInput } from './input.ts';
import { heldInput } from './key-events.ts';
import { findObstacle } from './obstacles.ts';
import { launchCommandOf } from './processes.ts';
import { startPump } from './pump.ts';
import { captureScreen, listMonitors } from './screen.ts';
import { claimDesktop, desktopId, idleMs, keepAwake, readClipboard } from './session.ts';
import { createSignature } from './signature.ts';
import { user32 } from './win32.ts';
import { handleOf, listWindows } from './window-list.ts';

const { timeBeginPeriod } = bind('winmm.dll', { timeBeginPeriod: ['uint', 'uint'] });

/** Opens the desktop that this process runs on. In the `background` it leaves the pointer and the focus alone. */
export async function openWindowsDesktop({ background = false } = {}): Promise<Desktop> {
  if (process.arch === 'ia32')
    throw new UsageError('Reprise needs a 64-bit Node.js. Install the x64 or arm64 build.');
  const id = desktopId();
  // Otherwise each timer of this process waits for the next tick, of 15.6 ms.
  timeBeginPeriod(1);
  const signature = createSignature();
  const reader = startAccessibility();
  const pump = await startPump(signature);
  const input = createInput(signature, pump.reportInput);
  let releaseClaim: Undo | undefined;

  const desktop: Desktop = {
    ...pump.desktop,
    id,
    platform: 'windows',
    input,
    accessibility: reader.accessibility,
    monitors: async () => listMonitors(),
    windows: async () => listWindows(),
    focusedWindow: async () => String(user32.GetForegroundWindow() || '') || undefined,
    capture: async (area) => captureScreen(area, pump.hiddenArea()),
    caughtUp: (window, signal) => caughtUp(handleOf(window), signal),
    onChange: () => () => {},
    launchCommandOf: async (window) => launchCommandOf(processOf(handleOf(window))),
    readClipboard,
    async claim() {
      const release = claimDesktop();
      releaseClaim = release ?? releaseClaim;
      return release;
    },
    idleMs: async () => idleMs(),
    heldInput: async () => heldInput(),
    obstacle: async (window) => findObstacle(window),
    keepAwake: async () => keepAwake(),
    // Typing holds nothing between calls, and changes neither the layout nor the locks.
    async releaseLeftovers({ keys, buttons }) {
      for (const button of buttons) await input.button(button, false);
      for (const key of keys) await input.key(key, false);
    },
    async close() {
      releaseClaim?.();
      await Promise.all([pump.stop(), reader.stop()]);
    },
  };
  return whileOpen(background ? inBackground(desktop) : desktop);
}
