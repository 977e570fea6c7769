import { execFile, spawn } from 'node:child_process';
import { randomBytes, randomInt } from 'node:crypto';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { identify, isAlive, type ProcessId } from './processes.ts';
import type { SandboxState } from './state.ts';

const startDeadlineMs = 60_000;

/** Starts a program that outlives this process, and waits until it prints `ready`. */
async function startService(
  { runtime, env }: SandboxState,
  [program, ...args]: [string, ...string[]],
  ready: RegExp,
) {
  const log = join(runtime, `${program}.log`);
  const output = openSync(log, 'w', 0o600);
  // Some programs take an empty variable for a set one.
  const variables = Object.entries({ ...process.env, ...env }).filter(([, value]) => value);
  const child = spawn(program, args, {
    cwd: runtime,
    env: Object.fromEntries(variables),
    detached: true,
    stdio: ['ignore', output, output],
  });
  closeSync(output);
  child.unref();
  await once(child, 'spawn').catch(() => {
    throw new UsageError(`The sandbox needs ${program}, which is not installed. Run \`reprise setup\`.`);
  });
  const service = identify(child.pid ?? 0);
  const deadline = Date.now() + startDeadlineMs;
  while (Date.now() < deadline) {
    if (!service || !isAlive(service)) break;
    const match = ready.exec(readFileSync(log, 'utf8'));
    if (match) return { service, printed: match[1] };
    await delay(5);
  }
  throw new Error(`The sandbox's ${program} did not start:\n${readFileSync(log, 'utf8').slice(-2000)}`);
}

/** One entry for this host, and one for any in case its name changes. */
function authorityFile(display: number): Buffer {
  const short = (value: number) => Buffer.of(value >> 8, value & 0xff);
  const counted = (field: Buffer) => [short(field.length), field];
  const fields = [hostname(), String(display), 'MIT-MAGIC-COOKIE-1'].map((text) => Buffer.from(text));
  const entry = [...fields, randomBytes(16)].flatMap(counted);
  return Buffer.concat([short(256), ...entry, short(0xffff), ...entry]);
}

/** Left to itself Xvfb takes the lowest number, which the machine's own desktop may want later. */
function freeDisplay(): number {
  const display = randomInt(1000, 30_000);
  return existsSync(`/tmp/.X11-unix/X${display}`) ? freeDisplay() : display;
}

async function startDisplay(
  state: SandboxState,
  size: { width: number; height: number },
): Promise<ProcessId> {
  const display = freeDisplay();
  await writeFile(join(state.runtime, 'Xauthority'), authorityFile(display), { mode: 0o600 });
  const screen = ['-screen', '0', `${size.width}x${size.height}x24`, '-dpi', '96', '-s', '0'];
  const access = ['-auth', join(state.runtime, 'Xauthority'), '-nolisten', 'tcp'];
  state.env.DISPLAY = `:${display}`;
  const options = [...screen, ...access, '-noreset', '-displayfd', '1'];
  return (await startService(state, ['Xvfb', state.env.DISPLAY, ...options], /^\d+\n/m)).service;
}

/** Both start when first spoken to, but Qt never joins a registry that was not there before it. */
async function startAccessibility({ env }: SandboxState): Promise<void> {
  const send = async (bus: string | undefined, to: string, path: string, method: string) =>
    (
      await promisify(execFile)('dbus-send', [
        `--bus=${bus}`,
        '--print-reply=literal',
        `--dest=${to}`,
        path,
        method,
      ])
    ).stdout.trim();
  const address = await send(
    env.DBUS_SESSION_BUS_ADDRESS,
    'org.a11y.Bus',
    '/org/a11y/bus',
    'org.a11y.Bus.GetAddress',
  );
  await send(address, 'org.a11y.atspi.Registry', '/', 'org.freedesktop.DBus.Peer.Ping');
}

/**
 * The system's settings, less the menu and shortcuts that start programs. A task's confined commands share the
 * display, and a terminal that they opened that way would not be confined.
 */
async function managerSettings({ runtime }: SandboxState): Promise<string[]> {
  const usual = await readFile('/etc/xdg/openbox/rc.xml', 'utf8').catch(() => '<openbox_config/>');
  const launchers = /<action name="(?:Execute">.*?|ShowMenu">\s*<menu>root-menu<\/menu>\s*)<\/action>/gs;
  const file = join(runtime, 'openbox.xml');
  await writeFile(file, usual.replace(launchers, ''));
  return ['--config-file', file];
}

/** Adds DISPLAY to the state's variables. */
export async function startServices(
  state: SandboxState,
  size: { width: number; height: number },
): Promise<ProcessId[]> {
  const display = await startDisplay(state, size);
  const address = `--address=${state.env.DBUS_SESSION_BUS_ADDRESS}`;
  const bus = await startService(
    state,
    ['dbus-daemon', '--session', '--nofork', '--print-address', address],
    /^unix:/m,
  );
  const manager = await startService(
    state,
    ['openbox', '--sm-disable', ...(await managerSettings(state)), '--startup', 'echo ready'],
    /^ready$/m,
  );
  // Without at-spi2-core the desktop still works, by sight.
  await startAccessibility(state).catch(() => {});
  return [display, bus.service, manager.service];
}

export const viewerPasswordFile = ({ runtime }: SandboxState): string => join(runtime, 'vnc-password');

export async function startViewer(state: SandboxState): Promise<{ process: ProcessId; port: number }> {
  // VNC reads no more than eight characters.
  await writeFile(viewerPasswordFile(state), randomBytes(6).toString('base64url'), { mode: 0o600 });
  const access = [
    '-localhost',
    '-no6',
    '-rfbportv6',
    '-1',
    '-autoport',
    '5900',
    '-passwdfile',
    viewerPasswordFile(state),
  ];
  const options = ['-norc', ...access, '-forever', '-shared', '-repeat', '-noremote', '-quiet'];
  const { service, printed } = await startService(state, ['x11vnc', ...options], /^PORT=(\d+)\n/m);
  return { process: service, port: Number(printed) };
}
