import { join } from 'node:path';
import { type Hash, parseArtifact } from '../../artifacts-schema/artifact.ts';
import { Exchange, modelName, type ModelSetup, type Reply } from '../../artifacts-schema/model.ts';
import { hashOf } from '../store/blobs.ts';
import { readIfPresent, writePrivateFile } from '../store/private-files.ts';
import { putArtifact, type Store } from '../store/store.ts';
import { ModelFailure } from './failure.ts';
import { partsOf, type Request } from './provider.ts';

function storedForm(setup: ModelSetup, request: Request): Exchange['request'] {
  const { purpose, system, stable = [], parts, schema, screen, earlierTurn } = request;
  return {
    model: modelName(setup),
    effort: setup.effort,
    purpose,
    system,
    parts: [...stable, ...parts].map((part) => ('text' in part ? part : { image: hashOf(part.image) })),
    schema,
    screen: screen && hashOf(screen),
    earlierTurn,
  };
}

const fileOf = (folder: string, request: Exchange['request']) =>
  join(folder, `${hashOf(Buffer.from(JSON.stringify(request)))}.json`);

export const keepImages = (store: Store, request: Request): Promise<unknown> =>
  Promise.all(partsOf(request).flatMap((part) => ('image' in part ? [store.put(part.image)] : [])));

export async function keepExchange(
  store: Store,
  setup: ModelSetup,
  asked: Request,
  reply: Reply,
): Promise<Hash> {
  const request = storedForm(setup, asked);
  const exchange: Exchange = { format: 'reprise.exchange', version: 1, request, reply };
  if (setup.recordTo)
    await writePrivateFile(fileOf(setup.recordTo, request), `${JSON.stringify(exchange, null, 2)}\n`);
  return putArtifact(store, Exchange, exchange);
}

/** The reply that this very request had. It never falls back on the provider. */
export async function replayExchange(folder: string, setup: ModelSetup, request: Request): Promise<Reply> {
  const file = fileOf(folder, storedForm(setup, request));
  const recorded = await readIfPresent(file);
  if (recorded) return parseArtifact(Exchange, JSON.parse(recorded.toString()), file).reply;
  throw new ModelFailure(
    'unrecorded',
    `${folder} holds no reply to this request. Record one with REPRISE_MODEL_RECORD, or unset REPRISE_MODEL_REPLAY.`,
  );
}
