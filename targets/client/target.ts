import { UsageError } from '../../artifacts-schema/errors.ts';

export type SshTarget = {
  kind: 'ssh';
  host: string;
  user?: string;
  port?: number;
  display?: string;
  node?: string;
};
export type WindowsTarget = { kind: 'windows'; background: boolean };
/** `address` is `host:port`. */
export type ArenaTarget = { kind: 'arena'; address: string };
export type Target = { kind: 'local' } | { kind: 'sandbox' } | WindowsTarget | SshTarget | ArenaTarget;

// Neither may start with a hyphen or hold what a shell reads: both reach `ssh -G` and a ProxyCommand.
const hostPattern = /^(?:\w[\w.-]*|[\da-f:.]+)$/i;
const userPattern = /^[\p{L}\p{N}_][\p{L}\p{N}_.@\\ -]*$/u;
const programPattern = /^[\w~/][\w/\\.:@+-]*$/;
const displayPattern = /^:\d+(?:\.\d+)?$/;

function parseSsh(text: string): SshTarget | undefined {
  const url = URL.parse(text);
  if (url?.protocol !== 'ssh:' || url.hash || !['', '/'].includes(url.pathname)) return undefined;
  const host = url.hostname.replace(/^\[(.*)\]$/, '$1');
  const user = new URLSearchParams(`user=${url.username}`).get('user') || undefined;
  const { display, node, ...unknown } = Object.fromEntries(url.searchParams);
  const sound =
    hostPattern.test(host) &&
    url.port !== '0' &&
    (user === undefined || userPattern.test(user)) &&
    (display === undefined || displayPattern.test(display)) &&
    (node === undefined || programPattern.test(node)) &&
    Object.keys(unknown).length === 0;
  return sound
    ? { kind: 'ssh', host, user, port: url.port ? Number(url.port) : undefined, display, node }
    : undefined;
}

const arenaPort = '5000';

export function parseArena(text: string): ArenaTarget | undefined {
  const url = URL.parse(text);
  if (!url || url.href.replace(/\/$/, '') !== `arena://${url.host}` || url.port === '0') return undefined;
  if (!hostPattern.test(url.hostname.replace(/^\[(.*)\]$/, '$1'))) return undefined;
  return { kind: 'arena', address: `${url.hostname.toLowerCase()}:${url.port || arenaPort}` };
}

export function parseTarget(text: string): Target {
  if (text === 'local' || text === 'sandbox') return { kind: text };
  if (text === 'windows' || text === 'windows:background')
    return { kind: 'windows', background: text !== 'windows' };
  if (URL.parse(text)?.password) {
    throw new UsageError('A target cannot hold a password. Log in with a key, from a file or the SSH agent.');
  }
  const target = parseSsh(text) ?? parseArena(text);
  if (target) return target;
  throw new UsageError(
    `"${text}" is not a target. Use local, sandbox, windows[:background], ssh://[user@]host[:port][?display=:N] or arena://host[:port].`,
  );
}
