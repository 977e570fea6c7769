import { OpenAI } from 'openai';
import type { Connection } from '../provider.ts';

/** What is left unsaid, the SDK would take from the worker's environment rather than from the caller's. */
export const openAiClient = ({ setup, access: { key, environment }, line }: Connection): OpenAI =>
  new OpenAI({
    baseURL: setup.endpoint,
    // A local server may need no key, but the SDK does.
    apiKey: key ?? 'none',
    adminAPIKey: null,
    organization: environment.OPENAI_ORG_ID || null,
    project: environment.OPENAI_PROJECT_ID || null,
    // Without its `Response`, the SDK would fetch a data: address to find out.
    fetch: Object.assign(line.fetch, { Response }),
    maxRetries: 0,
    timeout: setup.limitMs,
    logLevel: 'off',
  });

export const listModels = async (connection: Connection): Promise<unknown> =>
  openAiClient(connection).models.list();
