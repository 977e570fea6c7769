import { type Checked, checkModel } from '../../activities/models/check.ts';
import { keyring } from '../../activities/models/keyring.ts';
import { Models } from '../../activities/models/models.ts';
import { endpointOf } from '../../activities/models/setup.ts';
import { getArtifact } from '../../activities/store/store.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { Exchange, type ModelChoice, modelName, ModelRole, Provider } from '../../artifacts-schema/model.ts';
import { thisCaller } from '../environment.ts';
import { openStore } from '../open-store.ts';
import { readSettings } from '../settings.ts';

// These work with the stack down.

/** The model that is chosen, or else each that a role's setting names. */
export async function* checkModels(choice: ModelChoice): AsyncGenerator<Checked & { model: string }> {
  const models = new Models(await openStore(readSettings()));
  const checked = new Set<string>();
  for (const role of choice.model ? ModelRole.options.slice(0, 1) : ModelRole.options) {
    const setup = await models.choose(role, role, choice, thisCaller());
    if (!setup || checked.has(JSON.stringify(setup))) continue;
    checked.add(JSON.stringify(setup));
    for await (const result of checkModel(await models.open(role, setup)))
      yield { model: modelName(setup), ...result };
  }
  if (checked.size === 0)
    throw new UsageError('No model is named. Run "reprise models check provider/model".');
}

/** The keyring's entry for the endpoint that this shell would use for `name`. */
export function keyringEntry(name: string) {
  const { data: provider } = Provider.exclude(['codex']).safeParse(name);
  if (!provider)
    throw new UsageError(
      `Reprise keeps no key for "${name}". Name openai, anthropic or google; for Codex, run "codex login".`,
    );
  readSettings();
  const { environment } = thisCaller();
  const endpoint = endpointOf(provider, environment);
  return {
    endpoint,
    keep: (key: string) => keyring.keep(endpoint, key, environment),
    forget: () => keyring.forget(endpoint, environment),
  };
}

export async function readExchange(prefix: string): Promise<Exchange> {
  const store = await openStore(readSettings());
  const [hash, another] = (await store.hashes()).filter((candidate) => candidate.startsWith(prefix));
  const missing = new UsageError(
    `"${prefix}" does not name one exchange. Give a hash that "reprise show" lists.`,
  );
  if (!hash || another) throw missing;
  return getArtifact(store, Exchange, hash).catch((error: unknown) =>
    Promise.reject(error instanceof SyntaxError ? missing : error),
  );
}
