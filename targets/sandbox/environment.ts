import { homedir } from 'node:os';
import { join } from 'node:path';

/** Inherited by everything that is started in a sandbox, which is how stopping it finds them. */
export const sandboxMarker = 'REPRISE_SANDBOX';

const x11Only = {
  WAYLAND_DISPLAY: '',
  XDG_SESSION_TYPE: 'x11',
  GDK_BACKEND: 'x11',
  QT_QPA_PLATFORM: 'xcb',
  MOZ_ENABLE_WAYLAND: '0',
};

const accessible = {
  GTK_MODULES: 'gail:atk-bridge',
  NO_AT_BRIDGE: '0',
  GTK_A11Y: 'atspi',
  QT_ACCESSIBILITY: '1',
  QT_LINUX_ACCESSIBILITY_ALWAYS_ON: '1',
  SAL_USE_VCLPLUGIN: 'gtk3',
  GNOME_ACCESSIBILITY: '1',
  ACCESSIBILITY_ENABLED: '1',
};

/** The user's session manager, input method, portals and mounts all belong to their own desktop. */
const apartFromSession = {
  SESSION_MANAGER: '',
  XDG_CURRENT_DESKTOP: '',
  XDG_SESSION_ID: '',
  AT_SPI_BUS_ADDRESS: '',
  XMODIFIERS: '@im=none',
  GTK_IM_MODULE: 'gtk-im-context-simple',
  QT_IM_MODULE: 'compose',
  GTK_USE_PORTAL: '0',
  GIO_USE_VFS: 'local',
};

/** An application that was killed starts next time as it always does, and does not offer to restore anything. */
const noRestorePrompts = {
  GSETTINGS_BACKEND: 'memory',
  OOO_DISABLE_RECOVERY: '1',
  CHROMIUM_FLAGS: '--hide-crash-restore-bubble --force-renderer-accessibility',
};

/** Applications find a running instance through their profile, so the sandbox has its own. HOME is the user's. */
function profile(folder: string) {
  const { XDG_DATA_HOME, XDG_DATA_DIRS } = process.env;
  const usersData = XDG_DATA_HOME || join(homedir(), '.local/share');
  return {
    XDG_CONFIG_HOME: join(folder, 'config'),
    XDG_DATA_HOME: join(folder, 'data'),
    XDG_CACHE_HOME: join(folder, 'transient/cache'),
    XDG_STATE_HOME: join(folder, 'transient/state'),
    REPRISE_DESKTOP_STATE: join(folder, 'transient/desktop'),
    REPRISE_AUDIT_LOGS: join(folder, 'audit'),
    XDG_DATA_DIRS: `${usersData}:${XDG_DATA_DIRS || '/usr/local/share:/usr/share'}`,
  };
}

/** For a program that inherits no variables, and so has none to unset. */
export const applicationSettings: Record<string, string> = Object.fromEntries(
  Object.entries({ ...x11Only, ...accessible, ...apartFromSession, ...noRestorePrompts }).filter(
    ([, value]) => value,
  ),
);

export const sandboxEnvironment = (folder: string, runtime: string): Record<string, string> => ({
  ...x11Only,
  ...accessible,
  ...apartFromSession,
  ...noRestorePrompts,
  ...profile(folder),
  [sandboxMarker]: runtime,
  XDG_RUNTIME_DIR: runtime,
  XAUTHORITY: join(runtime, 'Xauthority'),
  DBUS_SESSION_BUS_ADDRESS: `unix:path=${runtime}/bus`,
});
