import { parseEnv } from 'node:util';
import { keyring } from '../../activities/models/keyring.ts';
import { keyVariables } from '../../activities/models/models.ts';
import { endpointOf, services, setUpModel } from '../../activities/models/setup.ts';
import { speechModelOf } from '../../activities/narration/transcribe.ts';
import { readIfPresent, writePrivateFile } from '../../activities/store/private-files.ts';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { ModelRole, Provider } from '../../artifacts-schema/model.ts';
import { thisCaller } from '../environment.ts';
import { readSettings } from '../settings.ts';
import { keyringEntry } from './models.ts';

export const KeyedProvider = Provider.exclude(['codex']);
type KeyedProvider = (typeof KeyedProvider.options)[number];

const variables = [
  ...ModelRole.options.flatMap((role) =>
    ['MODEL', 'EFFORT'].map((part) => `REPRISE_${role.toUpperCase()}_${part}`),
  ),
  'REPRISE_SPEECH_MODEL',
  ...KeyedProvider.options.map((provider) => services[provider].variable),
];

/** The variables that hold a key which the keyring could not take. They last as long as this process. */
const heldHere = new Set<string>();

const keyVariableOf = (provider: KeyedProvider) => keyVariables[provider].find((name) => process.env[name]);

async function readFileOfSettings() {
  const { settings: path } = readSettings().home;
  const text = String((await readIfPresent(path)) ?? '');
  return { path, text, filed: parseEnv(text) };
}

/** `fixed`: the shell set it, which outranks the settings file. */
export async function readModelSettings() {
  const { filed } = await readFileOfSettings();
  const settings = variables.map((name) => {
    const value = process.env[name] ?? '';
    // An address that is refused may have a password in it.
    const shown = name.endsWith('_URL') && /[@?#]/.test(value) ? '…' : value;
    return [name, { value: shown, fixed: value !== '' && value !== filed[name] }] as const;
  });
  return Object.fromEntries(settings);
}

/** Where each provider's key is. The key itself never leaves. */
export function findKeys() {
  readSettings();
  const { environment } = thisCaller();
  return Promise.all(
    KeyedProvider.options.map(async (provider) => {
      const [endpoint, variable] = [endpointOf(provider, environment), keyVariableOf(provider)];
      if (variable)
        return { provider, endpoint, place: heldHere.has(variable) ? 'memory' : 'environment' } as const;
      return {
        provider,
        endpoint,
        place: (await keyring.find(endpoint, environment)) ? 'keyring' : 'none',
      } as const;
    }),
  );
}

function checkSettings(changes: Record<string, string>): void {
  const now = thisCaller();
  const caller = { ...now, environment: { ...now.environment, ...changes } };
  for (const role of ModelRole.options) setUpModel(role, {}, caller);
  speechModelOf({}, caller);
  for (const provider of KeyedProvider.options) {
    const moved = endpointOf(provider, caller.environment) !== endpointOf(provider, now.environment);
    if (moved && keyVariableOf(provider)) {
      throw new UsageError(
        `The key in ${keyVariableOf(provider)} is for the present address, and would go to the new one. Remove the key first.`,
      );
    }
  }
}

/** Writes the home's settings file, and keeps its other lines. A blank value removes the setting. */
export async function saveModelSettings(changes: Record<string, string>): Promise<void> {
  const current = await readModelSettings();
  for (const [name, value] of Object.entries(changes)) {
    if (!variables.includes(name)) throw new UsageError(`${name} is not a model setting.`);
    if (current[name]?.fixed) throw new UsageError(`${name} is set in the environment. Change it there.`);
    if (/[\s"'`#]/.test(value)) throw new UsageError(`${name} cannot hold spaces, quotes or #. Remove them.`);
  }
  checkSettings(changes);
  const { path, text } = await readFileOfSettings();
  const isChanged = (line: string) =>
    Object.hasOwn(changes, /^\s*(?:export\s+)?(\w+)\s*=/.exec(line)?.[1] ?? '');
  const kept = text
    .trimEnd()
    .split('\n')
    .filter((line) => !isChanged(line));
  const added = Object.entries(changes).flatMap(([name, value]) => (value ? [`${name}=${value}`] : []));
  await writePrivateFile(path, `${[...kept, ...added].join('\n').trim()}\n`);
  for (const name of Object.keys(changes)) delete process.env[name];
  readSettings();
}

/** In the OS keyring, or where there is none, in this process's memory. */
export async function keepKey(provider: KeyedProvider, key: string): Promise<void> {
  if (!/^[!-~]+$/.test(key))
    throw new UsageError('A key has no spaces or unusual characters. Paste it again.');
  const [variable = ''] = keyVariables[provider];
  await keyringEntry(provider)
    .keep(key)
    .catch(() => {
      process.env[variable] = key;
      heldHere.add(variable);
    });
}

export async function forgetKey(provider: KeyedProvider): Promise<void> {
  const variable = keyVariableOf(provider);
  if (variable && heldHere.delete(variable)) delete process.env[variable];
  else await keyringEntry(provider).forget();
}
