import { execFile } from 'node:child_process';
import { lstatSync, readlinkSync } from 'node:fs';
import { promisify } from 'node:util';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';

/** A path on this machine, seen under the same name or at another. */
export type Mount = string | { from: string; at: string };

export type Confinement = {
  /** Those that do not exist are left out. */
  readable?: Mount[];
  writable?: Mount[];
  directory?: string;
  /** All the variables that it gets, apart from PATH. */
  env?: Record<string, string>;
  /** Off by default. With it on, this machine's loopback can be reached too. */
  network?: boolean;
  /** X clients draw through shared memory, which an IPC namespace would hide from their server. */
  sharesMemory?: boolean;
  /** By default it ends with this process. */
  outlivesCaller?: boolean;
};

/** Start it with `spawn(program, args, { env })`. */
export type Confined = { program: string; args: string[]; env: Record<string, string> };

const systemPath = '/usr/local/bin:/usr/bin:/bin:/usr/local/sbin:/usr/sbin:/sbin';
const system = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64'];
const linking = ['/etc/ld.so.cache', '/etc/alternatives'];
const networking = ['/etc/hosts', '/etc/resolv.conf', '/etc/nsswitch.conf', '/etc/ssl/certs'];

const systemMounts = () =>
  system.flatMap((path) =>
    lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()
      ? ['--symlink', readlinkSync(path), path]
      : ['--ro-bind-try', path, path],
  );

const mounted = (option: string, mounts: Mount[]) =>
  mounts.flatMap((mount) =>
    typeof mount === 'string' ? [option, mount, mount] : [option, mount.from, mount.at],
  );

function wrap(command: string[], confinement: Confinement): Confined {
  const { readable = [], writable = [], directory = '/', env, sharesMemory, outlivesCaller } = confinement;
  const args = [
    ...['--unshare-user', '--unshare-pid', '--cap-drop', 'ALL', '--new-session'],
    ...(confinement.network ? [] : ['--unshare-net']),
    ...(sharesMemory ? [] : ['--unshare-ipc']),
    ...(outlivesCaller ? [] : ['--die-with-parent']),
    ...systemMounts(),
    // Root needs no capability to change the kernel's settings through a writable /proc.
    ...['--proc', '/proc', '--remount-ro', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'],
    ...mounted('--bind', writable),
    ...mounted('--ro-bind-try', [...linking, ...(confinement.network ? networking : []), ...readable]),
    ...['--remount-ro', '/', '--chdir', directory, '--', ...command],
  ];
  return { program: 'bwrap', args, env: { PATH: systemPath, ...env } };
}

let works = false;

/** Throws a `UsageError` where nothing can be confined. */
export async function requireConfinement(): Promise<void> {
  if (works) return;
  if (process.platform !== 'linux') throw new UsageError('Confining a command needs Linux and bubblewrap.');
  const { program, args, env } = wrap(['true'], {});
  await promisify(execFile)(program, args, { env }).catch(
    (error: NodeJS.ErrnoException & { stderr?: string }) => {
      throw new UsageError(
        error.code === 'ENOENT'
          ? 'Confining a command needs bubblewrap. As root, run: apt-get install bubblewrap'
          : `bubblewrap cannot confine a command here (${error.stderr?.trim() || messageOf(error)}). Allow it to make user namespaces.`,
      );
    },
  );
  works = true;
}

/**
 * Wraps a command so that it sees the system's programs, an empty /tmp and the given paths, and no network,
 * other process or variable of ours. Mounts apply in order, the writable ones first.
 */
export async function confine(command: string[], confinement: Confinement = {}): Promise<Confined> {
  await requireConfinement();
  return wrap(command, confinement);
}
