import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import type { ServerHostKeyAlgorithm } from 'ssh2';
import { UsageError } from '../../../artifacts-schema/errors.ts';
import type { SshConfig } from './config.ts';

export type KnownKey = { marker: string | undefined; type: string; key: string };

const algorithms: [ServerHostKeyAlgorithm, keyType: string][] = [
  ['ssh-ed25519', 'ssh-ed25519'],
  ['ecdsa-sha2-nistp256', 'ecdsa-sha2-nistp256'],
  ['ecdsa-sha2-nistp384', 'ecdsa-sha2-nistp384'],
  ['ecdsa-sha2-nistp521', 'ecdsa-sha2-nistp521'],
  ['rsa-sha2-512', 'ssh-rsa'],
  ['rsa-sha2-256', 'ssh-rsa'],
];

/** `ssh-keygen` matches hashed names and patterns. It fails when it finds nothing, and the host is then unknown. */
async function keysIn(file: string, knownAs: string, env: NodeJS.ProcessEnv): Promise<KnownKey[]> {
  const search = promisify(execFile)('ssh-keygen', ['-F', knownAs, '-f', file], { env });
  const { stdout } = await search.catch(() => ({ stdout: '' }));
  return [...stdout.matchAll(/^[ \t]*(?:(@\S+)\s+)?[^#\s]\S*\s+(\S+)\s+(\S+)/gm)].map(
    ([, marker, type = '', key = '']) => ({ marker, type, key }),
  );
}

export async function knownKeysOf(config: SshConfig, env: NodeJS.ProcessEnv): Promise<KnownKey[]> {
  const files = config.knownHostsFiles.filter((file) => existsSync(file));
  return (await Promise.all(files.map((file) => keysIn(file, config.knownAs, env)))).flat();
}

/** Those that we hold a key for come first, or a host with several would show one that we cannot check. */
export function hostKeyAlgorithms(known: KnownKey[]): ServerHostKeyAlgorithm[] {
  const rank = (keyType: string) => (known.some(({ marker, type }) => !marker && type === keyType) ? 0 : 1);
  return algorithms.toSorted(([, a], [, b]) => rank(a) - rank(b)).map(([algorithm]) => algorithm);
}

/** No setting makes us accept a key that is not in `known_hosts`. */
export function objectionTo(offered: Buffer, known: KnownKey[], config: SshConfig): UsageError | undefined {
  const { host, port, user, knownAs } = config;
  const matches = known.filter(({ key }) => key === offered.toString('base64'));
  const fingerprint = `SHA256:${createHash('sha256').update(offered).digest('base64').replace(/=+$/, '')}`;
  const connectOnce = `connect once with "ssh -p ${port} ${user}@${host}"`;
  if (matches.some(({ marker }) => marker === '@revoked')) {
    return new UsageError(
      `The host key of ${knownAs} (${fingerprint}) is revoked. Ask its administrator for a new one.`,
    );
  }
  if (matches.some(({ marker }) => !marker)) return undefined;
  if (known.some(({ marker }) => !marker)) {
    return new UsageError(
      `The host key of ${knownAs} has changed to ${fingerprint}, so this may be another machine. If its ` +
        `administrator confirms that key, run "ssh-keygen -R '${knownAs}'" and ${connectOnce}.`,
    );
  }
  return new UsageError(
    `The host key of ${knownAs} (${fingerprint}) is unknown: it is not in known_hosts. ` +
      `Confirm it with the machine's administrator, and ${connectOnce} to add it.`,
  );
}
