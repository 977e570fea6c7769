import { checkSecrets, parametersOfType } from '../../activities/run/values.ts';
import type { Hash } from '../../artifacts-schema/artifact.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { secretVariable } from '../../artifacts-schema/secrets.ts';
import type { Values } from '../../artifacts-schema/template.ts';
import type { Work } from '../work.ts';

export type Gathered = { secrets: Values; secretsNeeded: string[] };

/** From those given, and then from the caller's environment. An empty one counts as missing. */
export function gatherSecrets(names: string[], given: Values, caller: Caller): Gathered {
  const offered = new Map(Object.entries(given));
  const secrets: Values = {};
  for (const name of names) {
    const value = offered.get(name) ?? caller.secrets[secretVariable(name)];
    if (value) secrets[name] = value;
  }
  return { secrets, secretsNeeded: names.filter((name) => !Object.hasOwn(secrets, name)) };
}

export function secretsFor(pack: Pack, given: Values, caller: Caller): Gathered {
  const gathered = gatherSecrets(parametersOfType(pack, 'secret'), given, caller);
  checkSecrets(pack, gathered.secrets);
  return gathered;
}

/** Gives a restarted worker what it lacks for a run or batch, and names the secrets that the caller lacks too. */
export async function provideAgain(
  work: Work,
  caller: Caller,
  holder: string,
  revision: Hash,
  given: Values,
): Promise<string[]> {
  if (work.provisions.has(holder)) return [];
  const { secrets, secretsNeeded } = secretsFor(await work.records.pack(revision), given, caller);
  if (secretsNeeded.length === 0) work.provisions.set(holder, { secrets, environment: caller.environment });
  return secretsNeeded;
}
