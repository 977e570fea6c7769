import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { endProcesses, processesWith } from '../../targets/sandbox/processes.ts';
import { startSandbox, stopSandbox } from '../../targets/sandbox/sandbox.ts';
import { until } from '../support/until.ts';

const server = readFileSync(join(import.meta.dirname, 'vm-server.py'), 'utf8');
const node = realpathSync(process.execPath);

/**
 * The nearest thing to an arena without a VM: a desktop, and a server on loopback whose programs see a /home/user
 * of their own. Nothing outside finds a file at the path that they give it.
 */
export async function startVm({ hasNode = true, python = '/usr/bin/python3' } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'reprise-test-'));
  const [sandbox, home, mark] = [join(root, 'sandbox'), join(root, 'home'), randomUUID()];
  const desktop = await startSandbox(sandbox, { width: 1280, height: 800 });
  const path = [...(hasNode ? [dirname(node)] : []), dirname(python), '/usr/bin', '/bin'].join(':');
  const env = {
    ...process.env,
    ...desktop.env,
    ...{ HOME: '/home/user', PATH: path, LANG: 'C.UTF-8', LC_ALL: 'C.UTF-8', TEST_VM: mark },
    // Keeps applications away from the machine's own services.
    DBUS_SYSTEM_BUS_ADDRESS: desktop.env.DBUS_SESSION_BUS_ADDRESS,
  };
  const kept = [node, python].map((program) => dirname(dirname(program)));
  const mounts = [
    ...[
      '--dev-bind',
      '/',
      '/',
      '--tmpfs',
      '/home',
      ...kept.flatMap((folder) => ['--ro-bind', folder, folder]),
    ],
    ...['--bind', home, '/home/user', '--chdir', '/home/user'],
  ];
  let port = 0;

  async function boot() {
    for (const folder of ['Desktop', 'Documents']) mkdirSync(join(home, folder), { recursive: true });
    const child = spawn('bwrap', [...mounts, python, '-c', server, String(port)], {
      env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    port = Number((await once(child.stdout, 'data'))[0]);
  }

  const processes = () => processesWith(`TEST_VM=${mark}`);
  const powerOff = () => until(async () => (await endProcesses(processes()), processes().length === 0));

  await boot();
  return {
    port,
    target: `arena://127.0.0.1:${port}`,
    /** Where a path under /home/user is on this machine. */
    pathOf: (...parts: string[]) => join(home, ...parts),
    processes,
    boot,
    powerOff,
    /** As to a snapshot: every program ends, and these folders of the home are lost. */
    async revert(wiped = ['Documents', '.cache', '.config', '.local']) {
      await powerOff();
      for (const name of wiped) rmSync(join(home, name), { recursive: true, force: true });
      await boot();
    },
    async stop() {
      await powerOff();
      await stopSandbox(sandbox);
      rmSync(root, { recursive: true, force: true });
    },
  };
}
