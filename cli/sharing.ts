import type { Command } from 'commander';
import { UsageError } from '../artifacts-schema/errors.ts';
import type { Sharing } from '../artifacts-schema/presence.ts';

export type SharingOptions = { policy?: string; monitor?: string; stopKey?: string };

export const withSharingOptions = (command: Command): Command =>
  command
    .option('--policy <policy>', 'detect-and-halt (the default), exclusive, partition or observe')
    .option('--monitor <monitor>', 'stay on this monitor: its name, its number or primary')
    .option('--stop-key <key>', 'the key that stops it (default: F9)');

// The schemas are loaded only when there is something to check, since loading them would slow every run.

export async function keyNamed(given: string, option: string): Promise<string> {
  const { namedKeys } = await import('../artifacts-schema/input.ts');
  const key = namedKeys.find((name) => name.toLowerCase() === given.toLowerCase());
  if (key) return key;
  throw new UsageError(
    `${option} ${given} is not a key that prints nothing. Use one such as F7, Pause or ScrollLock.`,
  );
}

async function policyNamed(given: string): Promise<Sharing['policy']> {
  const { Policy } = await import('../artifacts-schema/presence.ts');
  const policy = Policy.safeParse(given).data;
  if (policy) return policy;
  throw new UsageError(`There is no policy "${given}". Use ${Policy.options.join(', ')}.`);
}

export const sharingFrom = async ({ policy, monitor, stopKey }: SharingOptions): Promise<Sharing> => ({
  policy: policy === undefined ? undefined : await policyNamed(policy),
  monitor,
  stopKey: stopKey === undefined ? undefined : await keyNamed(stopKey, '--stop-key'),
});
