import { execFileSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { FolderStore } from '../../activities/store/folder-store.ts';
import { pathWithTools } from '../../workers/installation.ts';
import { isRunning } from '../../workers/stack/processes.ts';
import { repriseBin, temporaryReprise } from '../support/reprise.ts';
import { until } from '../support/until.ts';

const reprise = temporaryReprise();
// Too long for a socket, and awkward for a login entry.
const home = join(reprise.folder, `it's 100% "$HOME" ${'deep'.repeat(30)}`);
reprise.env.REPRISE_HOME = home;
afterAll(reprise.remove);

const status = () => reprise.ok(['status']);
const pidsOf = ({ supervisorPid, workerPid, temporal }) => [supervisorPid, workerPid, temporal.pid];
const statusWhen = (wanted) =>
  until(async () => [await status()].find((now) => now.openWorkflows === 0 && wanted(now)));
const temporal = ({ temporal: { address } }, ...args) =>
  execFileSync('temporal', [...args, '--address', address, '-o', 'json'], {
    encoding: 'utf8',
    env: { ...reprise.env, PATH: pathWithTools() },
  });

function listeningAddresses(pid) {
  const descriptors = readdirSync(`/proc/${pid}/fd`).map((fd) => `/proc/${pid}/fd/${fd}`);
  const sockets = descriptors.filter(existsSync).map((path) => readlinkSync(path));
  const rows = ['tcp', 'tcp6']
    .filter((table) => existsSync(`/proc/net/${table}`))
    .flatMap((table) => readFileSync(`/proc/net/${table}`, 'utf8').split('\n'));
  return rows
    .map((row) => row.trim().split(/\s+/))
    .filter((row) => row[3] === '0A' && sockets.includes(`socket:[${row[9]}]`))
    .map((row) => row[1].split(':')[0]);
}

test('status and down start nothing', async () => {
  expect(await status()).toMatchObject({ running: false });
  expect(await reprise.ok(['down'])).toMatchObject({ stopped: false });
});

test('commands that race start one stack, private and on loopback', async () => {
  const env = { REPRISE_SECRET_PIN: 'swordfish' };
  const [first, ...others] = await Promise.all([1, 2, 3, 4].map(() => reprise.ok(['up'], { env })));
  for (const other of others) expect(pidsOf(other)).toEqual(pidsOf(first));
  expect(new Set(pidsOf(first).flatMap(listeningAddresses))).toEqual(new Set(['0100007F']));
  for (const pid of pidsOf(first))
    expect(readFileSync(`/proc/${pid}/environ`, 'utf8')).not.toContain('swordfish');
  const paths = ['.', ...readdirSync(home, { recursive: true, encoding: 'utf8' })];
  expect(paths.filter((path) => statSync(join(home, path)).mode & 0o077)).toEqual([]);
  expect(temporal(first, 'operator', 'namespace', 'describe', '-n', 'default')).toContain('"2592000s"');
});

test('a killed worker comes back by itself, and adopts the server', async () => {
  const before = await status();
  process.kill(before.workerPid, 'SIGKILL');
  const after = await statusWhen(({ workerPid }) => workerPid !== before.workerPid);
  expect(after).toMatchObject({ supervisorPid: before.supervisorPid, temporal: before.temporal });
});

test('a killed server comes back on its ports', async () => {
  const before = await status();
  process.kill(before.temporal.pid, 'SIGKILL');
  const after = await statusWhen((now) => now.temporal.pid !== before.temporal.pid);
  expect(after).toMatchObject({
    workerPid: before.workerPid,
    temporal: { address: before.temporal.address },
  });
});

test('a shell with other settings is told so', async () => {
  const { code, stderr } = await reprise.run(['up'], {
    env: { TEMPORAL_ADDRESS: (await status()).temporal.address },
  });
  expect([code, stderr]).toEqual([2, expect.stringContaining('Run "reprise down" first')]);
});

test('a newer command replaces the worker only once no workflow is open', async () => {
  const [old, newer] = [join(dirname(repriseBin), '..'), join(reprise.folder, 'newer')];
  for (const part of ['bin', 'dist']) cpSync(join(old, part), join(newer, part), { recursive: true });
  for (const part of ['node_modules', '.tools']) symlinkSync(join(old, part), join(newer, part));
  writeFileSync(join(newer, 'dist/build.json'), JSON.stringify({ builtAt: Date.now() }));
  const bin = join(newer, 'bin/reprise');
  const before = await status();
  const identity = (await new FolderStore(join(home, 'store')).resolve('store/identity'))!;
  const workflow = ['--workflow-id', 'open'];
  temporal(
    before,
    'workflow',
    'start',
    ...workflow,
    '--type',
    'runPack',
    '--task-queue',
    `reprise-${identity.slice(0, 8)}`,
    '--input',
    '{"desktopQueue":"unserved"}',
  );
  await until(async () => (await status()).openWorkflows === 1);
  expect((await reprise.ok(['up'], { bin })).workerPid).toBe(before.workerPid);

  temporal(before, 'workflow', 'terminate', ...workflow);
  await statusWhen(() => true);
  const after = await reprise.ok(['up'], { bin });
  expect(readFileSync(`/proc/${after.workerPid}/cmdline`, 'utf8')).toContain(newer);
  expect(after.temporal).toEqual(before.temporal);
  expect((await reprise.ok(['up'])).workerPid).toBe(after.workerPid);
});

test('down ends a server that was left alone, and the login entry starts it all again', async () => {
  const env = { XDG_CONFIG_HOME: join(reprise.folder, 'config') };
  const before = await reprise.ok(['up', '--at-login'], { env });
  for (const pid of [before.supervisorPid, before.workerPid]) process.kill(pid, 'SIGKILL');
  await reprise.ok(['down']);
  expect(pidsOf(before).filter(isRunning)).toEqual([]);

  const launch =
    'import sys; from gi.repository import Gio; Gio.DesktopAppInfo.new_from_filename(sys.argv[1]).launch()';
  execFileSync('/usr/bin/python3', ['-c', launch, before.atLogin], { env: { PATH: '/usr/bin:/bin' } });
  expect(await status()).toMatchObject({ running: true, temporal: { webUrl: before.temporal.webUrl } });
  await reprise.ok(['up', '--no-at-login'], { env });
  expect(existsSync(before.atLogin)).toBe(false);
});

test('down leaves no process or socket', async () => {
  const pids = pidsOf(await status());
  const socket = readFileSync(join(home, 'stack/address'), 'utf8');
  await reprise.ok(['down']);
  expect([pids.filter(isRunning), existsSync(dirname(socket))]).toEqual([[], false]);
});
