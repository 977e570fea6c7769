import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import { strangerIn } from './run-windows.ts';
import type { Watch } from './session.ts';

/** A dialog that reports a fault stays. One that reports progress usually has no button, and gets longer. */
export const strangerPatienceMs = 1500;

export async function reportsAFault({ desktop }: Watch, window: WindowInfo): Promise<boolean> {
  const controls = await desktop.accessibility.elements(window, { roles: ['push button', 'progress bar'] });
  return controls.length > 0 && controls.every(({ role }) => role === 'push button');
}

/** Whether a guard that has waited so long should leave an untaught dialog to the run's model. */
export async function isForTheModel(watch: Watch, waitedMs: number): Promise<boolean> {
  if (!watch.hasModel || waitedMs < strangerPatienceMs) return false;
  const stranger = strangerIn(watch, await watch.desktop.windows());
  return stranger !== undefined && reportsAFault(watch, stranger);
}
