import { UsageError } from '../../artifacts-schema/errors.ts';
import type { SecretsNeeded } from '../../artifacts-schema/operations/runs.ts';
import { secretVariable } from '../../artifacts-schema/secrets.ts';
import { askUntilAnswered, callStack } from './session.ts';

/** How a front end takes part in work that it has started. */
export type Attending = {
  /** Aborting it stops the work, and the call then gives its result as usual. */
  signal?: AbortSignal;
  /** The work has been accepted, and has this id. */
  onStart?: (id: string) => void;
  /** The worker has gone, and the call waits for the next one. */
  onRestart?: () => void;
  /** Gives a secret that is neither in `secrets` nor in the environment. */
  askSecret?: (name: string) => Promise<string>;
};

const needsSecrets = (reply: object): reply is SecretsNeeded => 'secretsNeeded' in reply;

/** Asks for the secrets that a service says it lacks, adds them to `secrets`, and tries again. */
export async function supplyingSecrets<Reply extends object>(
  secrets: Record<string, string>,
  call: () => Promise<Reply | SecretsNeeded>,
  askSecret: Attending['askSecret'],
): Promise<Reply> {
  for (;;) {
    const reply = await call();
    if (!needsSecrets(reply)) return reply;
    for (const name of reply.secretsNeeded) {
      if (!askSecret)
        throw new UsageError(
          `The secret "${name}" has no value. Set ${secretVariable(name)}, or use a terminal to be asked.`,
        );
      secrets[name] = await askSecret(name);
    }
  }
}

/** Waits for started work through any restart of the worker. Rejects early only if it cannot be stopped. */
export async function untilEnded<T>(
  id: string,
  follow: () => Promise<T>,
  { signal, onRestart }: Attending,
): Promise<T> {
  const unstoppable = Promise.withResolvers<never>();
  const stop = () => void askUntilAnswered(() => callStack('stop', { id })).catch(unstoppable.reject);
  if (signal?.aborted) stop();
  signal?.addEventListener('abort', stop);
  try {
    return await Promise.race([askUntilAnswered(follow, onRestart), unstoppable.promise]);
  } finally {
    signal?.removeEventListener('abort', stop);
  }
}
