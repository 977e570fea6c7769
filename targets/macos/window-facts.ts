import type { WindowKind } from '../../artifacts-schema/screen.ts';
import { written } from '../native/ffi.ts';
import { constantString, itemsOf, numberIn, owning, type Reference, textIn } from './core-foundation.ts';
import type { WindowFacts } from './nut-surface.ts';
import { quartz } from './quartz.ts';

const onScreenWithoutDesktop = 0x11;
/** By window level. The rest belong to the system, and some of those are clear and cover the whole screen. */
const kindsByLevel: Record<number, WindowKind> = {
  0: 'main',
  3: 'dialog',
  8: 'dialog',
  24: 'shell',
  101: 'popup',
};
const answerSeconds = 0.05;

function withAttribute<T>(element: Reference, name: string, use: (value: Reference) => T): T | undefined {
  const out = new BigUint64Array(1);
  const failed = owning(element, () => {
    quartz.AXUIElementSetMessagingTimeout(element, answerSeconds);
    return quartz.AXUIElementCopyAttributeValue(element, constantString(name), out);
  });
  return failed || !out[0] ? undefined : owning(out[0], use);
}

/** nut-js asks AppKit, whose answer never changes in a process that has no run loop. */
const frontProcess = (): number | undefined =>
  withAttribute(quartz.AXUIElementCreateSystemWide(), 'AXFocusedApplication', (application) =>
    written((out) => quartz.AXUIElementGetPid(application, out)),
  );

/** An application answers this on its main thread, between events. */
export const answers = (pid: number): boolean =>
  withAttribute(quartz.AXUIElementCreateApplication(pid), 'AXRole', () => true) ?? false;

function factsOf(info: Reference): Omit<WindowFacts, 'focused'>[] {
  const kind = kindsByLevel[numberIn(info, 'kCGWindowLayer')];
  if (!kind || numberIn(info, 'kCGWindowAlpha') === 0) return [];
  const application = textIn(info, 'kCGWindowOwnerName').toLowerCase();
  return [
    {
      id: String(numberIn(info, 'kCGWindowNumber')),
      kind,
      application,
      pid: numberIn(info, 'kCGWindowOwnerPID'),
    },
  ];
}

export async function listFacts(): Promise<WindowFacts[]> {
  const windows = owning(quartz.CGWindowListCopyWindowInfo(onScreenWithoutDesktop, 0), (list) =>
    itemsOf(list).flatMap(factsOf),
  );
  const front = frontProcess();
  const focused = windows.find(
    ({ kind, pid }) => (kind === 'main' || kind === 'dialog') && pid === (front ?? pid),
  );
  return windows.map((window) => ({ ...window, focused: window === focused }));
}
