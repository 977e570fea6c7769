import { resolve } from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../artifacts-schema/errors.ts';
import {
  Coordinates,
  Effort,
  type ModelChoice,
  type ModelRole,
  type ModelSetup,
  OutputMode,
  type Price,
  Protocol,
  Provider,
} from '../../artifacts-schema/model.ts';
import type { Caller } from '../../artifacts-schema/operations/stack.ts';

type Variables = Caller['environment'];
type Place = Pick<Caller, 'environment' | 'directory'>;

export const services = {
  openai: { variable: 'OPENAI_BASE_URL', usual: 'https://api.openai.com/v1' },
  anthropic: { variable: 'ANTHROPIC_BASE_URL', usual: 'https://api.anthropic.com' },
  google: { variable: 'GOOGLE_GEMINI_BASE_URL', usual: 'https://generativelanguage.googleapis.com' },
};

const efforts: Record<Provider, Effort[]> = {
  openai: Effort.options,
  codex: Effort.options,
  anthropic: ['low', 'medium', 'high', 'xhigh', 'max'],
  google: ['minimal', 'low', 'medium', 'high', 'xhigh'],
};

export const isLoopback = (endpoint: string): boolean =>
  /^(localhost|127(\.\d+){3}|\[::1\])$/.test(URL.parse(endpoint)?.hostname ?? '');

export function endpointOf(provider: Provider, environment: Variables): string {
  if (provider === 'codex') return environment.REPRISE_CODEX || 'codex';
  const { variable, usual } = services[provider];
  const url = URL.parse(environment[variable] || usual);
  // The address is not quoted, since what is wrong with it may be that it holds a key.
  if (!url || url.username || url.password || url.search || url.hash)
    throw new UsageError(`${variable} must be a plain address such as ${usual}, with no password or query.`);
  if (url.protocol !== 'https:' && !(url.protocol === 'http:' && isLoopback(url.href))) {
    throw new UsageError(
      `${variable} must use HTTPS, unless it is on this machine. Use https://, or forward a local port to it.`,
    );
  }
  return url.href.replace(/\/+$/, '');
}

function oneOf<T extends string>(what: string, given: string, choices: readonly T[]): T {
  const chosen = choices.find((choice) => choice === given);
  if (!chosen) throw new UsageError(`"${given}" is not ${what}. Use one of: ${choices.join(', ')}.`);
  return chosen;
}

const setting = <T extends Record<string, string>>(
  environment: Variables,
  name: string,
  choices: z.ZodEnum<T>,
) => (environment[name] ? oneOf(`a value of ${name}`, environment[name], choices.options) : undefined);

function protocolOf(provider: Provider, endpoint: string, environment: Variables): Protocol {
  if (provider !== 'openai') return provider === 'google' ? 'gemini' : provider;
  const chosen = setting(environment, 'REPRISE_OPENAI_API', Protocol.extract(['responses', 'chat']));
  return chosen ?? (endpoint === services.openai.usual ? 'responses' : 'chat');
}

function priceOf(name: string, list = ''): Price | undefined {
  const prices = (list.match(/\S+/g) ?? []).map((entry) => {
    const [, model, numbers] = /^(.+)=(\d*\.?\d+(?:,\d*\.?\d+){1,3})$/.exec(entry) ?? [];
    const [input, output, cacheRead, cacheWrite] = numbers?.split(',').map(Number) ?? [];
    if (input !== undefined && output !== undefined)
      return { model, price: { input, output, cacheRead, cacheWrite } };
    throw new UsageError(
      `"${entry}" in REPRISE_MODEL_PRICES is not a price. Write provider/model=INPUT,OUTPUT in dollars for a million tokens.`,
    );
  });
  return prices.findLast(({ model }) => model === name)?.price;
}

function milliseconds(environment: Variables, name: string, usualSeconds: number): number {
  const seconds = Number(environment[name] || usualSeconds);
  if (seconds > 0 && seconds <= 3000) return seconds * 1000;
  throw new UsageError(`${name} must be a number of seconds, up to 3000.`);
}

function parseModelName(name: string): { provider: Provider; model: string } {
  const [, provider, model] = /^([^/]+)\/(\w[\w.:/@+-]{0,199})$/.exec(name) ?? [];
  if (!provider || !model || model.includes('..')) {
    const forms = Provider.options.map((known) => `${known}/NAME`).join(', ');
    throw new UsageError(`"${name}" does not name a model. Write one of: ${forms}.`);
  }
  return { provider: oneOf('a provider', provider, Provider.options), model };
}

export function setUpNamedModel(
  name: string,
  effort: string | undefined,
  { environment, directory }: Place,
): Omit<ModelSetup, 'keyed'> {
  const { provider, model } = parseModelName(name);
  const endpoint = endpointOf(provider, environment);
  const folder = (variable: string) =>
    environment[variable] ? resolve(directory, environment[variable]) : undefined;
  const protocol = protocolOf(provider, endpoint, environment);
  const plans = setting(environment, 'REPRISE_MODEL_PLANS', z.enum(['json', 'computer-use']));
  return {
    provider,
    model,
    effort: effort ? oneOf(`an effort that ${provider} offers`, effort, efforts[provider]) : undefined,
    protocol,
    endpoint,
    output: setting(environment, 'REPRISE_OPENAI_OUTPUT', OutputMode) ?? 'json_schema',
    coordinates:
      provider === 'google'
        ? 'thousandths'
        : (setting(environment, 'REPRISE_MODEL_COORDINATES', Coordinates) ?? 'pixels'),
    computerUse: plans === 'computer-use' && protocol !== 'chat' && protocol !== 'codex',
    price: priceOf(name, environment.REPRISE_MODEL_PRICES),
    inactivityMs: milliseconds(environment, 'REPRISE_MODEL_INACTIVITY', 90),
    limitMs: milliseconds(environment, 'REPRISE_MODEL_LIMIT', 600),
    recordTo: folder('REPRISE_MODEL_RECORD'),
    replayFrom: folder('REPRISE_MODEL_REPLAY'),
  };
}

/** What the command chose, or failing that the role's own settings. Nothing if neither names a model. */
export function setUpModel(
  role: ModelRole,
  choice: ModelChoice,
  place: Place,
): Omit<ModelSetup, 'keyed'> | undefined {
  const { environment } = place;
  const name = choice.model ?? (environment[`REPRISE_${role.toUpperCase()}_MODEL`] || undefined);
  const effort = choice.effort ?? environment[`REPRISE_${role.toUpperCase()}_EFFORT`];
  if (name === undefined && choice.effort) throw new UsageError('An effort needs a model. Name one too.');
  return name === undefined || name === 'none' ? undefined : setUpNamedModel(name, effort, place);
}
