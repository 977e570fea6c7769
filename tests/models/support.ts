import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeEach } from '@jest/globals';
import sharp from 'sharp';
import { z } from 'zod';
import { Models } from '../../activities/models/models.ts';
import { FolderStore } from '../../activities/store/folder-store.ts';
import { startModelServer } from '../support/model-server.ts';

export const Colour = z.object({ colour: z.string(), shade: z.string().optional() });
export const prompt = { purpose: 'test', system: 'Be brief.', parts: [{ text: 'Which colour?' }] };

export const blank = (width, height) =>
  sharp({ create: { width, height, channels: 3, background: 'white' } })
    .png()
    .toBuffer();

/** The name and settings that choose each protocol. */
export const protocols = {
  chat: ['openai/m', {}],
  responses: ['openai/m', { REPRISE_OPENAI_API: 'responses' }],
  anthropic: ['anthropic/m', {}],
  gemini: ['google/m', {}],
};

export async function modelRig() {
  const server = await startModelServer();
  const folder = mkdtempSync(join(tmpdir(), 'reprise-models-'));
  const store = new FolderStore(join(folder, 'store'));
  const models = new Models(store);
  beforeEach(() => server.reset());
  afterAll(() => server.stop().finally(() => rmSync(folder, { recursive: true })));

  function callerWith(settings = {}) {
    const environment = {
      ...server.env,
      DBUS_SESSION_BUS_ADDRESS: `unix:path=${folder}/no-bus`,
      ...settings,
    };
    return { environment, secrets: environment, directory: folder };
  }

  async function open(protocol, settings = {}, effort?) {
    const [model, own] = protocols[protocol] ?? [protocol, {}];
    return models.open(
      'test',
      await models.choose('test', 'run', { model, effort }, callerWith({ ...own, ...settings })),
    );
  }

  return { server, folder, store, models, callerWith, open };
}
