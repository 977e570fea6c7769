import { UsageError } from '../artifacts-schema/errors.ts';
import type { SecretsNeeded } from '../artifacts-schema/operations/runs.ts';
import { secretVariable } from '../artifacts-schema/secrets.ts';
import { oneLine } from './output.ts';

export const canAsk = (): boolean => process.stdin.isTTY && process.stderr.isTTY;

const onStandardError = { output: process.stderr };

export async function askChoice<Choice extends string>(
  question: string,
  choices: readonly Choice[],
): Promise<Choice> {
  const { select } = await import('@inquirer/prompts');
  const named = choices.map((value) => ({ value, name: oneLine(value) }));
  return select({ message: oneLine(question), choices: named }, onStandardError);
}

export async function askHidden(message: string): Promise<string> {
  const { password } = await import('@inquirer/prompts');
  return password({ message, validate: Boolean }, onStandardError);
}

async function askSecret(name: string): Promise<string> {
  if (!canAsk()) {
    throw new UsageError(
      `The secret "${name}" has no value. Set ${secretVariable(name)}, or use a terminal to be asked.`,
    );
  }
  return askHidden(`Secret "${name}":`);
}

const needsSecrets = (reply: object): reply is SecretsNeeded => 'secretsNeeded' in reply;

/** Asks the person for the secrets that a service says it lacks, adds them to `secrets`, and tries again. */
export async function supplying<Reply extends object>(
  secrets: Record<string, string>,
  ask: () => Promise<Reply | SecretsNeeded>,
): Promise<Reply> {
  for (;;) {
    const reply = await ask();
    if (!needsSecrets(reply)) return reply;
    for (const name of reply.secretsNeeded) secrets[name] = await askSecret(name);
  }
}
