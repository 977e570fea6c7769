import type { SecretsNeeded } from '../artifacts-schema/operations/runs.ts';
import { type Attending, supplyingSecrets } from '../workers/client/following.ts';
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

export const secretPrompt = (): Attending['askSecret'] =>
  canAsk() ? (name) => askHidden(`Secret "${name}":`) : undefined;

/** Asks the person for the secrets that a service says it lacks. */
export const supplying = <Reply extends object>(
  secrets: Record<string, string>,
  ask: () => Promise<Reply | SecretsNeeded>,
): Promise<Reply> => supplyingSecrets(secrets, ask, secretPrompt());
