import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, UsageError } from '../../../artifacts-schema/errors.ts';
import type { SshTarget } from '../target.ts';

/** What OpenSSH would use for a host. */
export type SshConfig = {
  host: string;
  port: number;
  user: string;
  /** The host's name in `known_hosts`. */
  knownAs: string;
  knownHostsFiles: string[];
  identityFiles: string[];
  identitiesOnly: boolean;
  agent: string | undefined;
  /** A program and its arguments, whose standard streams lead to the host. */
  proxy: string[] | undefined;
  timeoutMs: number;
};

const defaultTimeoutSeconds = 15;
const windowsAgent = String.raw`\\.\pipe\openssh-ssh-agent`;
// `ssh -G` joins paths with spaces and does not quote them.
const beforeNextPath = / (?=[/~]|[A-Za-z]:[\\/]|__PROGRAMDATA__)/;

/** OpenSSH goes by the account's home alone. We go by HOME, where that has SSH settings of its own. */
function homesOf(env: NodeJS.ProcessEnv): { account: string; home: string; options: string[] } {
  const account = userInfo().homedir;
  const home = env.HOME && existsSync(join(env.HOME, '.ssh')) ? env.HOME : account;
  const file = join(home, '.ssh', 'config');
  return { account, home, options: home === account ? [] : ['-F', existsSync(file) ? file : 'none'] };
}

async function askOpenSsh({ host, user, port }: SshTarget, options: string[], env: NodeJS.ProcessEnv) {
  const args = [...options, ...(user ? ['-l', user] : []), ...(port ? ['-p', String(port)] : [])];
  const { stdout } = await promisify(execFile)('ssh', ['-G', '-T', ...args, '--', host], { env }).catch(
    (error) => {
      throw new UsageError(
        `The SSH settings for ${host} could not be read. Check that OpenSSH's client is installed, ` +
          `and that "ssh -G ${host}" works.\n${messageOf(error)}`,
      );
    },
  );
  const lines = stdout.split(/\r?\n/);
  return (key: string) =>
    lines.filter((line) => line.startsWith(`${key} `)).map((line) => line.slice(key.length + 1));
}

function jumpThrough(hops: string, destination: string, options: string[]): string[] {
  const earlier = hops.split(',');
  const last = earlier.pop() ?? hops;
  const through = earlier.length > 0 ? ['-J', earlier.join(',')] : [];
  const hop = last.startsWith('ssh://') ? last : `ssh://${last}`;
  return ['ssh', ...options, '-o', 'BatchMode=yes', ...through, '-W', destination, '--', hop];
}

const inShell = (command: string) =>
  process.platform === 'win32' ? ['cmd', '/c', command] : ['/bin/sh', '-c', `exec ${command}`];

function agentOf(setting: string | undefined, env: NodeJS.ProcessEnv): string | undefined {
  if (setting === 'none') return undefined;
  if (setting?.startsWith('$')) return env[setting.slice(1)];
  if (setting && setting !== 'SSH_AUTH_SOCK') return setting;
  return env.SSH_AUTH_SOCK || (process.platform === 'win32' ? windowsAgent : undefined);
}

export async function resolveSshConfig(target: SshTarget, env: NodeJS.ProcessEnv): Promise<SshConfig> {
  const { account, home, options } = homesOf(env);
  const all = await askOpenSsh(target, options, env);
  const one = (key: string) => all(key)[0];
  const [host = target.host, user = ''] = [one('hostname'), one('user')];
  const port = Number(one('port'));
  const tokens: Record<string, string> = {
    '%': '%',
    d: home,
    h: host,
    n: target.host,
    p: String(port),
    r: user,
  };
  const expand = (text: string) => text.replace(/%(.)/g, (token, letter: string) => tokens[letter] ?? token);
  const pathOf = (text: string) =>
    expand(text.startsWith(`${account}/.ssh/`) ? `~${text.slice(account.length)}` : text)
      .replace(/^~(?=[/\\])/, () => home)
      .replace(/^__PROGRAMDATA__/, () => env.ProgramData ?? '');
  const [jump, command] = [one('proxyjump'), one('proxycommand')];
  return {
    host,
    port,
    user,
    knownAs: one('hostkeyalias') ?? (port === 22 ? host : `[${host}]:${port}`),
    knownHostsFiles: [...all('userknownhostsfile'), ...all('globalknownhostsfile')]
      .flatMap((paths) => paths.split(beforeNextPath))
      .map(pathOf),
    identityFiles: all('identityfile').map(pathOf),
    identitiesOnly: one('identitiesonly') === 'yes',
    agent: agentOf(one('identityagent'), env),
    proxy: jump
      ? jumpThrough(jump, `[${host}]:${port}`, options)
      : command
        ? inShell(expand(command))
        : undefined,
    timeoutMs: 1000 * (Number(one('connecttimeout')) || defaultTimeoutSeconds),
  };
}
