import { z } from 'zod';
import { ModelChoice } from '../../artifacts-schema/model.ts';
import * as settings from '../../workers/client/model-settings.ts';
import { checkModels } from '../../workers/client/models.ts';
import { endpoint, nothing } from './endpoint.ts';

const ofProvider = z.strictObject({ provider: settings.KeyedProvider });

export const settingsApi = {
  modelSettings: endpoint(nothing, settings.readModelSettings),
  saveModelSettings: endpoint(z.record(z.string(), z.string().max(2000)), settings.saveModelSettings),
  keys: endpoint(nothing, settings.findKeys),
  keepKey: endpoint(ofProvider.extend({ key: z.string().max(4000) }), ({ provider, key }) =>
    settings.keepKey(provider, key.trim()),
  ),
  forgetKey: endpoint(ofProvider, ({ provider }) => settings.forgetKey(provider)),
  checkModels: endpoint(ModelChoice, (choice) => Array.fromAsync(checkModels(choice))),
};
