import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { statfs } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../../artifacts-schema/errors.ts';
import { Route } from '../desktops/route.ts';
import { withoutSecrets } from '../environment.ts';
import { pathWithTools } from '../installation.ts';
import { openStore } from '../open-store.ts';
import { readSettings, type Settings } from '../settings.ts';
import { callStack } from './session.ts';

/** A `warning` takes one ability away, and a `failure` leaves Reprise unable to work. */
export type Check = { name: string; status: 'ok' | 'warning' | 'failure'; detail: string };

const leastFreeBytes = 2 ** 30;
const sandboxPrograms = ['Xvfb', 'openbox', 'dbus-daemon', 'flock'];

const check = (name: string, otherwise: Check['status'], look: () => Promise<string>): Promise<Check> =>
  look().then(
    (detail) => ({ name, status: 'ok', detail }),
    (error: unknown) => ({ name, status: otherwise, detail: messageOf(error) }),
  );

async function checkHome({ home }: Settings): Promise<string> {
  const { bavail, bsize } = await statfs(home.root);
  const detail = `${home.root}, ${((bavail * bsize) / 2 ** 30).toFixed(1)} GiB free`;
  if (bavail * bsize < leastFreeBytes) throw new Error(`${detail}. Free some space before a long batch.`);
  return detail;
}

async function checkStore(settings: Settings): Promise<string> {
  const store = await openStore(settings);
  await store.get(await store.put(Buffer.from('reprise doctor')));
  return `${settings.store}, ${(await store.names('packs')).length} packs`;
}

async function checkTemporal({ cluster }: Settings): Promise<string> {
  if (cluster) {
    const { openWorkflows } = await callStack('status', {});
    if (openWorkflows === undefined)
      throw new Error(`${cluster.address} does not answer. Check the TEMPORAL_ variables.`);
    return `${cluster.address}, namespace ${cluster.namespace}`;
  }
  const env = { ...process.env, PATH: pathWithTools() };
  const { stdout } = await promisify(execFile)('temporal', ['--disable-config-file', '--version'], {
    env,
  }).catch(() => {
    throw new Error('The Temporal CLI is missing or too old. Run "reprise setup", or set TEMPORAL_ADDRESS.');
  });
  return `embedded, ${/Server [\d.]+/.exec(stdout)?.[0] ?? stdout.trim()}`;
}

async function checkSandbox(): Promise<string> {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const missing = sandboxPrograms.filter(
    (program) => !folders.some((folder) => existsSync(join(folder, program))),
  );
  if (missing.length > 0) throw new Error(`It needs ${missing.join(', ')}. Run "reprise setup".`);
  return 'its programs are installed';
}

async function checkDesktop({ home }: Settings, target: string): Promise<string> {
  const route = new Route(home, target, withoutSecrets(process.env));
  try {
    const { call, hello } = await route.agent();
    const { width, height } = (await call('capture', { maxEdge: 16 })).area;
    return `${target}: ${hello.platform}, ${width}x${height}, ${(await call('windows', {})).length} windows`;
  } finally {
    await route.close();
  }
}

/** With no `target` a missing local desktop is a warning, since a sandbox or another machine can be driven. */
export function examine(target: string | undefined): Promise<Check[]> {
  const settings = readSettings();
  return Promise.all([
    check('home', 'warning', () => checkHome(settings)),
    check('store', 'failure', () => checkStore(settings)),
    check('temporal', 'failure', () => checkTemporal(settings)),
    ...(process.platform === 'linux' ? [check('sandbox', 'warning', checkSandbox)] : []),
    check('desktop', target ? 'failure' : 'warning', () => checkDesktop(settings, target ?? 'local')),
  ]);
}
