import { UsageError } from '../../artifacts-schema/errors.ts';
import {
  type ModelChoice,
  modelName,
  type ModelRole,
  type ModelSetup,
} from '../../artifacts-schema/model.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';
import type { Store } from '../store/store.ts';
import { ModelFailure } from './failure.ts';
import { keyring } from './keyring.ts';
import { Model } from './model.ts';
import type { Access } from './provider.ts';
import { endpointOf, isLoopback, setUpModel } from './setup.ts';

type Destination = Pick<ModelSetup, 'provider' | 'endpoint' | 'replayFrom'>;

export const keyVariables = {
  openai: ['OPENAI_API_KEY'],
  anthropic: ['ANTHROPIC_API_KEY'],
  google: ['GOOGLE_API_KEY', 'GEMINI_API_KEY'],
  codex: [],
};

const remedyFor = ({ provider }: Destination) =>
  `Set ${keyVariables[provider][0]}, or run "reprise models login ${provider}".`;

/** A key in a caller's environment belongs to the endpoint that the same environment names, and to no other. */
async function accessOf(destination: Destination, { environment, secrets }: Caller): Promise<Access> {
  const { provider, endpoint, replayFrom } = destination;
  if (replayFrom || provider === 'codex') return { environment };
  const variables = endpointOf(provider, environment) === endpoint ? keyVariables[provider] : [];
  const given = variables.map((name) => secrets[name]?.trim()).find(Boolean);
  const key = given ?? (await keyring.find(endpoint, environment));
  if (key && !/^[!-~]+$/.test(key))
    throw new UsageError(
      `The key for ${endpoint} has spaces or unusual characters. ${remedyFor(destination)}`,
    );
  return { key, environment };
}

/** Throws a `UsageError` if the destination needs a key and the caller has none for it. */
export async function requireAccess(destination: Destination, caller: Caller): Promise<Access> {
  const { provider, endpoint, replayFrom } = destination;
  const access = await accessOf(destination, caller);
  if (access.key || replayFrom || provider === 'codex' || isLoopback(endpoint)) return access;
  throw new UsageError(`There is no key for ${endpoint}. ${remedyFor(destination)}`);
}

const slotOf = ({ provider, endpoint }: Destination) => `${provider} ${endpoint}`;

/** Keeps callers' keys in memory for the work that they started. A `holder` is a run, batch or other workflow. */
export class Models {
  readonly #store: Store;
  readonly #access = new Map<string, Map<string, Access>>();

  constructor(store: Store) {
    this.#store = store;
  }

  /** Checks a choice without sending anything. Store the result with the request; nothing means no model. */
  async choose(
    holder: string,
    role: ModelRole,
    choice: ModelChoice,
    caller: Caller,
  ): Promise<ModelSetup | undefined> {
    const setup = setUpModel(role, choice, caller);
    if (!setup) return undefined;
    const access = await requireAccess(setup, caller);
    this.#keep(holder, setup, access);
    return { ...setup, keyed: access.key !== undefined };
  }

  /** Gives a restarted worker the key that it lost, if this caller has it. */
  async provideAgain(holder: string, setup: ModelSetup, caller: Caller): Promise<void> {
    const access = await accessOf(setup, caller);
    if (access.key || !setup.keyed) this.#keep(holder, setup, access);
  }

  /** Fails as `keyless` if the key was lost with a worker, and the OS keyring lacks it too. */
  async open(holder: string, setup: ModelSetup): Promise<Model> {
    const access = this.#access.get(holder)?.get(slotOf(setup)) ?? {
      key: setup.keyed ? await keyring.find(setup.endpoint, process.env) : undefined,
      environment: process.env,
    };
    if (access.key || !setup.keyed) return new Model(setup, access, this.#store);
    throw new ModelFailure('keyless', `The worker has no key for ${modelName(setup)}. ${remedyFor(setup)}`);
  }

  forget(holder: string): void {
    this.#access.delete(holder);
  }

  #keep(holder: string, destination: Destination, access: Access): void {
    const held = this.#access.get(holder) ?? new Map<string, Access>();
    this.#access.set(holder, held.set(slotOf(destination), access));
  }
}
