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
export type Target = { kind: 'local' } | { kind: 'sandbox' } | WindowsTarget | SshTarget;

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

export function parseTarget(text: string): Target {
  if (text === 'local' || text === 'sandbox') return { kind: text };
  if (text === 'windows' || text === 'windows:background')
    return { kind: 'windows', background: text !== 'windows' };
  if (URL.parse(text)?.password) {
    throw new UsageError('A target cannot hold a password. Log in with a key, from a file or the SSH agent.');
  }
  const target = parseSsh(text);
  if (target) return target;
  throw new UsageError(
    `"${text}" is not a target. Use local, sandbox, windows[:background] or ssh://[user@]host[:port][?display=:N].`,
  );
}
