import { spawnSync } from 'node:child_process';
import { ask, run, say, SetupError } from './shell.js';

/** Debian's names for what the sandbox and the demo need. */
export const desktopPackages = [
  ...['xvfb', 'openbox', 'dbus', 'at-spi2-core', 'x11vnc', 'x11-xkb-utils'],
  ...['fonts-dejavu-core', 'adwaita-icon-theme', 'mousepad', 'xdotool', 'bubblewrap', 'libnotify-bin'],
];

/** What only the tests and benchmarks need. */
export const testPackages = [
  ...['dbus-x11', 'x11-utils', 'x11-xserver-utils', 'xinput', 'xclip', 'xauth'],
  ...['python3-tk', 'python3-gi', 'gir1.2-gtk-3.0', 'zenity', 'pcmanfm', 'sqlite3', 'fonts-urw-base35'],
  ...['xterm', 'espeak-ng', 'pulseaudio', 'pulseaudio-utils', 'gnome-keyring'],
  ...['python3-flask', 'wmctrl'],
  ...['openssh-client', 'openssh-server', 'openssl'],
  ...['chromium'],
  ...['wine', 'wine64', 'fonts-wine', 'binutils-mingw-w64-x86-64'],
];

/** @param {string[]} wanted */
function missingOf(wanted) {
  const format = '${db:Status-Status} ${Package}\n';
  const { stdout } = spawnSync('dpkg-query', ['--show', '--showformat', format, ...wanted], {
    encoding: 'utf8',
  });
  const installed = stdout.split('\n');
  return wanted.filter((name) => !installed.includes(`installed ${name}`));
}

/** @param {string[]} args */
function apt(args) {
  const command = [
    'DEBIAN_FRONTEND=noninteractive',
    'apt-get',
    '-qq',
    '-o',
    'DPkg::Lock::Timeout=600',
    ...args,
  ];
  if (process.getuid?.() === 0) run('env', command);
  else run('sudo', ['--preserve-env=http_proxy,https_proxy', 'env', ...command]);
}

/** @param {string[]} missing */
function install(missing) {
  say(`installing system packages: ${missing.join(' ')}`);
  try {
    apt(['update']);
  } catch {
    say('some package lists could not be updated; trying those that are here');
  }
  apt(['install', '--yes', '--no-install-recommends', '-o', 'Dpkg::Use-Pty=0', ...missing]);
}

/**
 * Without them Reprise still drives a real desktop, so a failure ends set-up only when they are `required`.
 * @param {string[]} wanted
 * @param {boolean} required
 */
export function ensureSystemPackages(wanted, required) {
  if (process.platform !== 'linux') return;
  if (!ask('apt-get', ['--version'])) {
    return say(
      `there is no apt here. For the sandbox, install your system's equivalents of: ${wanted.join(' ')}`,
    );
  }
  const missing = missingOf(wanted);
  try {
    if (missing.length > 0) install(missing);
  } catch (error) {
    const remedy = `The sandbox needs these packages. As root, run: apt-get install ${missing.join(' ')}`;
    if (required || !(error instanceof SetupError)) throw new SetupError(remedy, { cause: error });
    say(remedy);
  }
}
