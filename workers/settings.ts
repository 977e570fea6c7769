import { existsSync } from 'node:fs';
import { type Home, openHome } from './home.ts';

export type Settings = {
  home: Home;
  /** A folder, or `s3://bucket/prefix`. */
  store: string;
  /** Absent for the embedded server. */
  cluster?: { address: string; namespace: string; webUrl?: string };
};

/** The environment, and below it the home's settings file, whose variables this adds to the environment. */
export function readSettings(): Settings {
  const home = openHome();
  if (existsSync(home.settings)) process.loadEnvFile(home.settings);
  const { REPRISE_STORE, REPRISE_TEMPORAL_WEB_URL, TEMPORAL_ADDRESS, TEMPORAL_NAMESPACE } = process.env;
  const cluster = TEMPORAL_ADDRESS
    ? {
        address: TEMPORAL_ADDRESS,
        namespace: TEMPORAL_NAMESPACE || 'default',
        webUrl: REPRISE_TEMPORAL_WEB_URL || undefined,
      }
    : undefined;
  return { home, store: REPRISE_STORE || home.store, cluster };
}

/** A command and its worker must agree on this. */
export const describeSetUp = ({ store, cluster }: Settings): string =>
  `${cluster ? `Temporal at ${cluster.address}/${cluster.namespace}` : 'the embedded Temporal'} and the store ${store}`;
