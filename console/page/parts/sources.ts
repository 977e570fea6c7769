import { createContext } from 'preact';
import type { Hash } from '../../../artifacts-schema/artifact.ts';
import type { Exchange } from '../../../artifacts-schema/model.ts';
import { ask } from '../api.ts';

type Sources = {
  picture: (hash: Hash) => string | undefined;
  exchange: (hash: Hash) => Promise<Exchange | undefined>;
};

/** Where blobs come from: the console, or for an exported run the file itself. */
export const Sources = createContext<Sources>({
  picture: (hash) => `pictures/${hash}`,
  exchange: (hash) => ask('exchange', { hash }),
});
