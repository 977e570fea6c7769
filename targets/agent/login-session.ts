import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../artifacts-schema/errors.ts';

type Variables = Record<string, string>;

// Programs that live as long as a desktop session, by the 15 characters of their names that Linux keeps.
const sessionPrograms = new RegExp(
  '^(at-spi2-registr|(gnome|xfce4|mate|cinnamon|lxqt)-sess.*|lxsession|gnome-shell|plasmashell|ksmserver|kwin_x11|' +
    'mutter|metacity|marco|xfwm4|openbox|fluxbox|icewm|i3|awesome|bspwm|dwm|jwm|twm|fvwm.?|sway|Xwayland)$',
);
const sessionVariables =
  /^(DISPLAY$|XAUTHORITY$|WAYLAND_DISPLAY$|LANG|LC_|DBUS_|XDG_|AT_SPI_|GTK_|GDK_|GIO_|GSETTINGS_|QT_|SAL_|REPRISE_(DESKTOP_STATE|AUDIT_LOGS)$)/;

const screenless = (display: string) => display.replace(/\.\d+$/, '');

function sessionOf(folder: string): Variables | undefined {
  try {
    if (statSync(folder).uid !== process.getuid?.()) return undefined;
    if (!sessionPrograms.test(readFileSync(join(folder, 'comm'), 'utf8').trim())) return undefined;
    const pairs = readFileSync(join(folder, 'environ'), 'utf8').matchAll(/([^=\0]+)=([^\0]*)/g);
    const variables = [...pairs].map(([, name = '', value = '']) => [name, value] as const);
    return Object.fromEntries(variables.filter(([name]) => sessionVariables.test(name)));
  } catch {
    // The process has ended since it was listed.
    return undefined;
  }
}

function sessionsByDisplay(processes: string): Map<string, Variables> {
  const sessions = new Map<string, Variables>();
  for (const pid of readdirSync(processes).filter((name) => /^\d+$/.test(name))) {
    const session = sessionOf(join(processes, pid));
    const display = session?.DISPLAY ?? session?.WAYLAND_DISPLAY;
    if (display) sessions.set(screenless(display), { ...session, ...sessions.get(screenless(display)) });
  }
  return sessions;
}

/**
 * An SSH login knows nothing of its user's desktop. This takes the display, its cookie and its buses from the
 * programs that run that desktop. Between two desktops it does not guess.
 */
export function findLoginSession(display: string | undefined, processes = '/proc'): Variables {
  const sessions = sessionsByDisplay(processes);
  if (display) return { ...sessions.get(screenless(display)), DISPLAY: display };
  const personal = [...sessions].filter(([, session]) => !session.REPRISE_DESKTOP_STATE);
  const [only, another] = personal;
  if (only && !another) return only[1];
  const found = only
    ? `several desktops (${personal.map(([name]) => name).join(', ')})`
    : 'no desktop that is open';
  throw new UsageError(
    `The user on the far machine has ${found}. ${only ? 'Name one' : 'Log in at its screen, or name a display'} ` +
      'in the target, as in ssh://user@host?display=:0.',
  );
}
