import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';

export function makeKey(path: string, type = 'ed25519', passphrase = ''): string {
  execFileSync('ssh-keygen', ['-q', '-t', type, '-N', passphrase, '-C', 'test', '-f', path]);
  return readFileSync(`${path}.pub`, 'utf8').trim();
}

/** Listens on a loopback port that the system chooses, so that tests side by side cannot collide. */
async function listen(onSocket: (socket: Socket) => void) {
  const server = createServer({ noDelay: true, pauseOnConnect: true }, onSocket).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, port: (server.address() as AddressInfo).port };
}

/**
 * OpenSSH's server, started for each connection as inetd would, with a home for each end. `env` makes a client
 * trust it and log in. `farEnv` is added to what its logins get.
 */
export async function startSshd(farEnv: Record<string, string> = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-sshd-'));
  const [nearHome, farHome] = [join(folder, 'near'), join(folder, 'far')];
  const ssh = join(nearHome, '.ssh');
  for (const path of [ssh, farHome]) mkdirSync(path, { recursive: true, mode: 0o700 });
  // Only a server run by root needs this.
  if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true });
  const hostKeys = ['ed25519', 'ecdsa'].map((type) => makeKey(join(folder, `host-${type}`), type));
  const authorizedKeys = join(folder, 'authorized_keys');
  writeFileSync(authorizedKeys, `${makeKey(join(ssh, 'id_ed25519'))}\n`);

  const variables = { HOME: farHome, PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, ...farEnv };
  const config = join(folder, 'sshd_config');
  writeFileSync(
    config,
    `HostKey ${folder}/host-ed25519
    HostKey ${folder}/host-ecdsa
    AuthorizedKeysFile ${authorizedKeys}
    StrictModes no
    UsePAM no
    PasswordAuthentication no
    KbdInteractiveAuthentication no
    SetEnv ${Object.entries(variables)
      .map(([name, value]) => `"${name}=${value}"`)
      .join(' ')}\n`,
  );

  const inner = await listen((socket) => {
    spawn('/usr/sbin/sshd', ['-i', '-e', '-f', config], { stdio: [socket, socket, 'ignore'] });
    socket.destroy();
  });
  const cables = new Set<Socket>();
  const { server, port } = await listen((near) => {
    const far = connect({ host: '127.0.0.1', port: inner.port, noDelay: true });
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      cables.add(from);
      from
        .on('error', () => {})
        .on('close', () => to.destroy())
        .pipe(to);
    }
  });
  const knownHosts = join(ssh, 'known_hosts');
  writeFileSync(knownHosts, `[127.0.0.1]:${port} ${hostKeys[0]}\n`);

  const cut = () => cables.forEach((cable) => cable.destroy());
  return {
    url: `ssh://${userInfo().username}@127.0.0.1:${port}`,
    env: { HOME: nearHome, PATH: process.env.PATH },
    ...{ port, folder, ssh, farHome, hostKeys, knownHosts, authorizedKeys },
    /** Closes every connection. */
    cut,
    /** Carries nothing more over the open connections, and tells neither end. */
    silence: () => cables.forEach((cable) => cable.unpipe().pause()),
    stop() {
      cut();
      server.close();
      inner.server.close();
      rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
    },
  };
}
