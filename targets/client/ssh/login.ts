import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { Duplex } from 'node:stream';
import ssh2, { type AnyAuthMethod, type Client, type ParsedKey } from 'ssh2';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import { Unreachable } from '../unreachable.ts';
import type { SshConfig } from './config.ts';
import { hostKeyAlgorithms, knownKeysOf, objectionTo } from './known-hosts.ts';

// A silent cut is noticed in about the time that a lease takes to lapse.
const keepalive = { keepaliveInterval: 2500, keepaliveCountMax: 3 };

/** Nothing for a file that is absent, or locked by a passphrase. */
function keyIn(file: string): ParsedKey | undefined {
  const key = existsSync(file) ? ssh2.utils.parseKey(readFileSync(file)) : undefined;
  return key instanceof Error ? undefined : key;
}

/** Offers only those of the SSH agent's keys that the settings name. */
class NamedKeysAgent extends ssh2.OpenSSHAgent {
  readonly #named: Buffer[];

  constructor(socket: string, files: string[]) {
    super(socket);
    this.#named = files.flatMap((file) => (keyIn(`${file}.pub`) ?? keyIn(file))?.getPublicSSH() ?? []);
  }

  override getIdentities(done: (error: Error | undefined, keys?: ParsedKey[]) => void): void {
    const isNamed = (key: ParsedKey) => this.#named.some((named) => named.equals(key.getPublicSSH()));
    super.getIdentities((error, keys) =>
      done(error ?? undefined, (keys as ParsedKey[] | undefined)?.filter(isNamed)),
    );
  }
}

function waysIn({
  user: username,
  agent: socket,
  identityFiles,
  identitiesOnly,
}: SshConfig): AnyAuthMethod[] {
  const keys = identityFiles.flatMap((file) => keyIn(file) ?? []).filter((key) => key.isPrivateKey());
  const fromFiles = keys.map((key) => ({ type: 'publickey', username, key }) as const);
  if (!socket) return fromFiles;
  const agent = identitiesOnly ? new NamedKeysAgent(socket, identityFiles) : socket;
  return [...fromFiles, { type: 'agent', username, agent }];
}

function throughProxy([command = '', ...args]: string[], client: Client, env: NodeJS.ProcessEnv): Duplex {
  const proxy = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'ignore'], windowsHide: true });
  const socket = Duplex.from({ readable: proxy.stdout, writable: proxy.stdin });
  proxy.on('error', (error) => socket.destroy(error));
  client.on('close', () => proxy.kill());
  return socket;
}

function explain(error: Error & { level?: string }, { user, host, port, proxy }: SshConfig): UsageError {
  if (error.level === 'client-authentication') {
    return new UsageError(
      `${host} accepted none of your SSH keys for ${user}. Add one to that user's authorized_keys; ` +
        'load a key that has a passphrase with ssh-add. Passwords are not used.',
    );
  }
  return new Unreachable(
    `${host} port ${port} cannot be reached${proxy ? ' through its proxy' : ''}: ${error.message}. ` +
      'Check the address, and that its SSH server is running.',
  );
}

export async function logIn(config: SshConfig, env: NodeJS.ProcessEnv): Promise<Client> {
  const known = await knownKeysOf(config, env);
  const client = new ssh2.Client();
  return new Promise<Client>((resolve, reject) => {
    client.on('ready', () => resolve(client));
    client.on('close', () => reject(explain(new Error('the connection closed'), config)));
    client.on('error', (error) => {
      // An SSH agent that is not running is one way in fewer, and the library goes on to the next.
      if (error.level === 'agent') return;
      reject(explain(error, config));
      client.destroy();
    });
    client.connect({
      host: config.host,
      port: config.port,
      username: config.user,
      sock: config.proxy && throughProxy(config.proxy, client, env),
      readyTimeout: config.timeoutMs,
      algorithms: { serverHostKey: hostKeyAlgorithms(known) },
      authHandler: [{ type: 'none', username: config.user }, ...waysIn(config)],
      hostVerifier(offered: Buffer) {
        const objection = objectionTo(offered, known, config);
        if (objection) reject(objection);
        return !objection;
      },
      ...keepalive,
    });
    // Without it, each small message waits 40 ms for an acknowledgement.
    client.setNoDelay(true);
  });
}
