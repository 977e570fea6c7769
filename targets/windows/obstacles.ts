import type { Obstacle } from '../../artifacts-schema/interruption.ts';
import type { WindowInfo } from '../../artifacts-schema/screen.ts';
import { bind, memoryAt, written } from '../native/ffi.ts';
import { isBlack } from '../perception/pixels.ts';
import { processOf, threadStateOf } from './hwnd.ts';
import { applicationOf } from './processes.ts';
import { captureScreen, listMonitors } from './screen.ts';
import { nameOf, ownDesktopName } from './session.ts';
import { kernel32, user32 } from './win32.ts';
import { handleOf } from './window-list.ts';

const terminalServices = bind('wtsapi32.dll', {
  WTSFreeMemory: ['void', 'intptr'],
  WTSQuerySessionInformationW: ['int', 'intptr', 'int', 'int', 'void *', 'void *'],
});

/** From WTSINFOEXW. Nothing where Remote Desktop Services is not running to say. */
function sessionState(): { connected: boolean; locked: boolean } | undefined {
  const [thisServer, thisSession, extendedInfo, active, locked] = [0, -1, 25, 0, 0];
  const address = written((out) =>
    terminalServices.WTSQuerySessionInformationW(
      thisServer,
      thisSession,
      extendedInfo,
      out,
      new Uint32Array(1),
    ),
  );
  if (!address) return undefined;
  const info = memoryAt(address, 20);
  const state = { connected: info.readInt32LE(12) === active, locked: info.readInt32LE(16) === locked };
  terminalServices.WTSFreeMemory(address);
  return state;
}

function inputGoesElsewhere(): boolean {
  const readObjects = 1;
  const desktop = user32.OpenInputDesktop(0, 0, readObjects);
  if (!desktop) return true;
  const name = nameOf(desktop);
  user32.CloseDesktop(desktop);
  return name !== ownDesktopName();
}

function sessionObstacle(): Obstacle | undefined {
  const session = sessionState();
  if (session?.connected === false)
    return { kind: 'disconnected', message: 'The Windows session is disconnected. Connect to it again.' };
  if (session?.locked) return { kind: 'locked', message: 'The screen is locked. Unlock it.' };
  if (!inputGoesElsewhere()) return undefined;
  const message =
    'A sign-in screen, screen saver or User Account Control prompt has the keyboard. Dismiss it.';
  return { kind: 'locked', message };
}

/** No application acts on it. */
const probe = user32.RegisterWindowMessageW('RepriseProbe');

/** SendInput reports success for input that a more privileged window will not get. PostMessage tells the truth. */
export function elevationObstacle(window: number): Obstacle | undefined {
  const accessDenied = 5;
  if (!window || user32.PostMessageW(window, probe, 0, 0) || kernel32.GetLastError() !== accessDenied)
    return undefined;
  const application = applicationOf(processOf(window)) || 'An application';
  return {
    kind: 'elevated',
    message:
      `${application} runs as administrator, so Windows discards the input that Reprise sends it. ` +
      'Start it normally, or start Reprise as administrator too.',
  };
}

function menuObstacle(foreground: number, window: WindowInfo): Obstacle | undefined {
  const inMenu = 0x4;
  const pid = processOf(foreground);
  if (!foreground || pid === window.pid || !(threadStateOf(foreground).flags & inMenu)) return undefined;
  return {
    kind: 'grabbed',
    message: `A menu of ${applicationOf(pid)} is open, and would take the input. Close it.`,
  };
}

/** One line through the window nearly always settles it, for a fraction of the cost of the whole screen. */
function blackObstacle(window: WindowInfo | undefined): Obstacle | undefined {
  const line = window ? [{ ...window.frame, y: window.bounds.y, height: 1 }] : [];
  if (![...line, ...listMonitors().map(({ bounds }) => bounds)].every((area) => isBlack(captureScreen(area))))
    return undefined;
  return {
    kind: 'black',
    message: 'The screen is black, as when Remote Desktop is minimized. Show it again.',
  };
}

/** An elevated window in front counts too: our hooks cannot see what a person does there. */
export function findObstacle(window?: WindowInfo): Obstacle | undefined {
  const foreground = user32.GetForegroundWindow();
  return (
    sessionObstacle() ??
    (window &&
      (elevationObstacle(handleOf(window)) ??
        elevationObstacle(foreground) ??
        menuObstacle(foreground, window))) ??
    blackObstacle(window)
  );
}
