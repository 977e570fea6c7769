import { hostname } from 'node:os';
import { UsageError } from '../../artifacts-schema/errors.ts';
import type { Undo } from '../desktop.ts';
import { memoryAt, written } from '../native/ffi.ts';
import { until } from '../native/until.ts';
import { failure, kernel32, textIn, user32, writtenText } from './win32.ts';

/** The name of a window station or desktop. */
export const nameOf = (object: number): string =>
  writtenText((out, size) => user32.GetUserObjectInformationW(object, 2, out, size * 2, null));

export const ownDesktopName = (): string => nameOf(user32.GetThreadDesktop(kernel32.GetCurrentThreadId()));

export function desktopId(): string {
  if (nameOf(user32.GetProcessWindowStation()).toLowerCase() !== 'winsta0')
    throw new UsageError(
      'This process runs outside any logged-on desktop, as a service or an SSH command does. ' +
        'Run it from a terminal on that desktop, or use --target ssh://, which starts the agent there.',
    );
  const session = written((out) => kernel32.ProcessIdToSessionId(process.pid, out));
  return `windows-${hostname()}-${session}-${ownDesktopName()}`.toLowerCase();
}

/** The lock is the mutex's existence, which ends when its only handle closes, however this process ends. */
export function claimDesktop(): Undo | undefined {
  const errors = { denied: 5, exists: 183 };
  kernel32.SetLastError(0);
  let mutex = kernel32.CreateMutexW(null, 0, `Local\\Reprise-${ownDesktopName()}`);
  const error = kernel32.GetLastError();
  function release(): void {
    if (mutex) kernel32.CloseHandle(mutex);
    mutex = 0;
  }
  // An elevated agent's mutex is one that we may not open.
  if (error === errors.exists || error === errors.denied) {
    release();
    return undefined;
  }
  if (!mutex) throw failure('lock the desktop');
  return release;
}

export function idleMs(): number {
  const lastInput = Uint32Array.of(8, 0);
  if (!user32.GetLastInputInfo(lastInput)) throw failure('tell when the last input was');
  // Both clocks wrap round after 49 days.
  return (kernel32.GetTickCount() - (lastInput[1] ?? 0)) >>> 0;
}

const wakers = new Set<object>();

export function keepAwake(): Undo {
  const [untilChanged, systemAndDisplay] = [0x80000000, 0x3];
  const apply = () =>
    kernel32.SetThreadExecutionState(untilChanged + (wakers.size > 0 ? systemAndDisplay : 0));
  const waker = {};
  wakers.add(waker);
  apply();
  return () => {
    wakers.delete(waker);
    apply();
  };
}

export async function readClipboard(): Promise<string | undefined> {
  const [unicodeText, busyMs] = [13, 1000];
  let text: string | undefined;
  function read(): boolean {
    if (!user32.OpenClipboard(0)) return false;
    const data = user32.GetClipboardData(unicodeText);
    const address = data && kernel32.GlobalLock(data);
    if (address) {
      text = textIn(memoryAt(address, kernel32.GlobalSize(data)));
      kernel32.GlobalUnlock(data);
    }
    user32.CloseClipboard();
    return true;
  }
  // One program at a time may have it open, and the one that is pasting has.
  await until(read, AbortSignal.timeout(busyMs));
  return text?.replaceAll('\r\n', '\n');
}
