import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { UsageError } from '../../artifacts-schema/errors.ts';

type Variables = NodeJS.ProcessEnv;

// Long enough to answer a prompt to unlock it.
const patienceMs = 60_000;

// The kernel's keyring, which the library would fall back on, forgets everything at a restart.
const script = `
const [library, method, account, password] = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
const entry = new (require(library).Entry)('reprise', account, { linux: { store: 'secret-service' } });
process.stdout.write(String((password ? entry[method](password) : entry[method]()) || ''));`;

function sessionBus({ DBUS_SESSION_BUS_ADDRESS }: Variables): string | undefined {
  const usual = `/run/user/${process.getuid?.()}/bus`;
  return DBUS_SESSION_BUS_ADDRESS || (existsSync(usual) ? `unix:path=${usual}` : undefined);
}

/** In a process of its own, because the keyring is that of the caller's session, which a worker is not part of. */
async function useKeyring(environment: Variables, ...call: string[]): Promise<string> {
  const env = { ...environment, DBUS_SESSION_BUS_ADDRESS: sessionBus(environment) };
  const unavailable = new UsageError(
    'The OS keyring is locked or absent. Unlock it, or put the key in the environment instead.',
  );
  if (process.platform === 'linux' && !env.DBUS_SESSION_BUS_ADDRESS) throw unavailable;
  const library = createRequire(import.meta.url).resolve('@napi-rs/keyring');
  return new Promise((resolve, reject) => {
    const options = { env, timeout: patienceMs, windowsHide: true };
    const child = execFile(process.execPath, ['-e', script], options, (error, output) =>
      error ? reject(unavailable) : resolve(output),
    );
    child.stdin?.on('error', () => {}).end(JSON.stringify([library, ...call]));
  });
}

/** A key is kept under its endpoint, so it is never found for another. */
export const keyring = {
  find: async (endpoint: string, environment: Variables): Promise<string | undefined> =>
    (await useKeyring(environment, 'getPassword', endpoint).catch(() => '')) || undefined,
  keep: (endpoint: string, key: string, environment: Variables): Promise<unknown> =>
    useKeyring(environment, 'setPassword', endpoint, key),
  forget: async (endpoint: string, environment: Variables): Promise<boolean> =>
    Boolean(await useKeyring(environment, 'deletePassword', endpoint)),
};
