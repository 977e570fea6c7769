import { checkSecrets, parametersOfType } from '../../activities/run/values.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Pack } from '../../artifacts-schema/pack.ts';
import { secretVariable } from '../../artifacts-schema/secrets.ts';
import type { Values } from '../../artifacts-schema/template.ts';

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
