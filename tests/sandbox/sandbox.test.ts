import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { identify, isAlive } from '../../targets/sandbox/processes.ts';
import { runningSandbox, startSandbox, stopSandbox, viewSandbox } from '../../targets/sandbox/sandbox.ts';
import { readState } from '../../targets/sandbox/state.ts';
import { Connection } from '../../targets/x11/connection.ts';
import { until } from '../support/until.ts';

let parent, folder;
beforeAll(async () => {
  parent = await mkdtemp(join(tmpdir(), 'reprise-test-'));
  folder = join(parent, 'a folder whose path is longer than that of any socket may be '.repeat(2));
});
afterAll(async () => {
  await stopSandbox(folder);
  await rm(parent, { recursive: true });
});

test('starters that race share one desktop, which outlives them, even from a Wayland session', async () => {
  const script = `const { startSandbox } = await import(process.argv[1]);
    console.log((await startSandbox(process.argv[2], { width: 800, height: 600 })).env.DISPLAY);`;
  const args = [
    '--input-type=module',
    '-e',
    script,
    new URL('../../targets/sandbox/sandbox.ts', import.meta.url).href,
    folder,
  ];
  const env = { ...process.env, WAYLAND_DISPLAY: 'wayland-0', XDG_SESSION_TYPE: 'wayland' };
  const starts = await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, args, { env })));

  const sandbox = await runningSandbox(folder);
  expect(starts.map(({ stdout }) => stdout.trim())).toEqual(Array(3).fill(sandbox.env.DISPLAY));
  const x = await Connection.open({ ...env, ...sandbox.env });
  expect(await x.ask('GetGeometry', x.root)).toMatchObject({ width: 800, height: 600 });
  await x.close();
});

test('it is private: its folder, and its display without the cookie', async () => {
  const { env } = await startSandbox(folder);
  expect((await stat(folder)).mode & 0o777).toBe(0o700);
  await expect(Connection.open({ ...env, XAUTHORITY: join(parent, 'none') })).rejects.toThrow(
    /Cannot open display.*XAUTHORITY/s,
  );
});

test('its window manager has no menu or shortcut that starts a program', async () => {
  const { env } = await startSandbox(folder);
  const settings = await readFile(join(env.XDG_RUNTIME_DIR, 'openbox.xml'), 'utf8');
  expect(settings).toContain('<action name="Focus"/>');
  expect(settings).not.toMatch(/name="Execute"|<menu>root-menu/);
});

test('viewing starts one VNC server, which asks for the password', async () => {
  await startSandbox(folder);
  const view = await viewSandbox(folder);
  expect(await viewSandbox(folder)).toEqual(view);
  const socket = connect(view.port, view.host);
  socket.write((await once(socket, 'data'))[0]);
  const [securityTypes] = await once(socket, 'data');
  socket.destroy();
  expect([...securityTypes]).toEqual([1, 2]);
});

test('a desktop whose display died is not running, and is replaced', async () => {
  await startSandbox(folder);
  const { services } = await readState(folder);
  process.kill(services[0].pid);
  await until(async () => !(await runningSandbox(folder)));
  await startSandbox(folder);
  expect(services.filter(isAlive)).toEqual([]);
  expect(await runningSandbox(folder)).toBeDefined();
});

test('stopping ends what was started in it, and spares a process that took over a stored id', async () => {
  const { env } = await startSandbox(folder);
  const inside = spawn('sleep', ['100'], { env: { ...process.env, ...env } });
  const outside = spawn('sleep', ['100']);
  const state = await readState(folder);
  const services = [...state.services, { pid: outside.pid, started: 'earlier' }];
  await writeFile(join(folder, 'sandbox.json'), JSON.stringify({ ...state, services }));

  await stopSandbox(folder);
  const alive = [inside, outside].map(({ pid }) => identify(pid) !== undefined);
  outside.kill();
  expect(alive).toEqual([false, true]);
  expect(state.services.filter(isAlive)).toEqual([]);
  await expect(readFile(env.XAUTHORITY)).rejects.toThrow('ENOENT');
  await expect(viewSandbox(folder)).rejects.toThrow('not running');
});

test('an impossible size is refused', async () => {
  await expect(startSandbox(folder, { width: 0 })).rejects.toThrow('cannot be 0x1080');
});
