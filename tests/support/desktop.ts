import { execFile, spawn } from 'node:child_process';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import sharp from 'sharp';
import { startSandbox, stopSandbox, type SandboxOptions } from '../../targets/sandbox/sandbox.ts';
import { Connection } from '../../targets/x11/connection.ts';
import { openDevices } from './devices.ts';
import { until } from './until.ts';

export { eventually, until } from './until.ts';

export type TestDesktop = Awaited<ReturnType<typeof startTestDesktop>>;

async function screenshot(env, file: string) {
  const x = await Connection.open(env);
  const { width, height } = await x.ask('GetGeometry', x.root);
  const { data } = await x.ask('GetImage', 2, x.root, 0, 0, width, height, 0xffff_ffff);
  await x.close();
  for (let at = 0; at < data.length; at += 4) data.set([data[at + 2], data[at + 1], data[at], 255], at);
  await sharp(data, { raw: { width, height, channels: 4 } }).toFile(file);
}

/** A sandbox in a temporary folder, with a home of its own. Call `stop` in `afterAll`. */
export async function startTestDesktop(options: SandboxOptions = { width: 1280, height: 800 }) {
  const folder = await mkdtemp(join(tmpdir(), 'reprise-test-'));
  const home = join(folder, 'home');
  await mkdir(home);
  const sandbox = await startSandbox(join(folder, 'sandbox'), options);
  const env = {
    ...process.env,
    ...sandbox.env,
    HOME: home,
    LANG: 'C.UTF-8',
    LC_ALL: 'C.UTF-8',
    // Keeps applications away from the machine's own services.
    DBUS_SYSTEM_BUS_ADDRESS: sandbox.env.DBUS_SESSION_BUS_ADDRESS,
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  const devices = await openDevices(env);

  /** Runs a program on the desktop to its end, and gives what it printed. */
  const run = async (program: string, ...args: (string | number)[]) =>
    (await promisify(execFile)(program, args.map(String), { env, cwd: home })).stdout.trim();

  /** Waits for a window whose title matches, and gives its id as `WindowInfo` has it. */
  const waitForWindow = (title: string) =>
    until(
      async () =>
        (await run('xdotool', 'search', '--onlyvisible', '--name', title).catch(() => '')).split('\n')[0],
      `a window called ${title}`,
    );

  /** Starts an application and waits until its window, whose title matches the pattern, has the focus. */
  async function launch([program, ...args]: string[], title: string, extraEnv = {}) {
    const before = (await run('xdotool', 'search', '--name', title).catch(() => '')).split('\n');
    const child = spawn(program, args, { env: { ...env, ...extraEnv }, cwd: home, stdio: 'ignore' });
    const exited = new Promise((resolve) => child.once('exit', resolve));
    const window = await until(async () => {
      const focused = await run('xdotool', 'getactivewindow');
      const known = await run('xdotool', 'getwindowname', focused);
      return !before.includes(focused) && new RegExp(title, 'i').test(known) && focused;
    }, `a window called ${title}`);
    const close = async () => {
      child.kill('SIGKILL');
      await exited;
    };
    return { pid: child.pid, window, exited, close };
  }

  return {
    folder,
    home,
    /** The whole environment for a program on this desktop. `stop` ends every process that inherited it. */
    env,
    run,
    launch,
    waitForWindow,
    /** Someone at the desktop: the methods are real devices, and `xdotool` is that program. */
    person: { ...devices, xdotool: (...args: (string | number)[]) => run('xdotool', ...args) },
    screenshot: (file: string) => screenshot(env, file),
    async stop() {
      await devices.close();
      await stopSandbox(join(folder, 'sandbox'));
      await rm(folder, { recursive: true, force: true });
    },
  };
}
