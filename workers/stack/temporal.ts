import { readFileSync } from 'node:fs';
import { msToTs } from '@temporalio/common';
import { NativeConnection, type NativeConnectionOptions } from '@temporalio/worker';
import { messageOf, UsageError } from '../../artifacts-schema/errors.ts';
import type { Settings } from '../settings.ts';
import { ensureDevServer, type RunningDevServer } from './dev-server.ts';

export type Temporal = {
  connection: NativeConnection;
  address: string;
  namespace: string;
  webUrl?: string;
  embedded?: RunningDevServer;
};

const retention = '30 days';

function fileNamedBy(variable: string): Buffer | undefined {
  const path = process.env[variable];
  return path ? readFileSync(path) : undefined;
}

/** The variables are those of Temporal's own CLI. As there, a key or a certificate turns TLS on. */
function security(): Pick<NativeConnectionOptions, 'tls' | 'apiKey'> {
  const { TEMPORAL_TLS, TEMPORAL_TLS_SERVER_NAME: serverNameOverride, TEMPORAL_API_KEY } = process.env;
  const apiKey = TEMPORAL_API_KEY || undefined;
  const crt = fileNamedBy('TEMPORAL_TLS_CLIENT_CERT_PATH');
  const key = fileNamedBy('TEMPORAL_TLS_CLIENT_KEY_PATH');
  if (Boolean(crt) !== Boolean(key))
    throw new Error('a client certificate and its key must be given together');
  const serverRootCACertificate = fileNamedBy('TEMPORAL_TLS_SERVER_CA_CERT_PATH');
  const tls = { serverNameOverride, serverRootCACertificate, clientCertPair: crt && key && { crt, key } };
  const wanted = TEMPORAL_TLS
    ? !/^(0|false)$/i.test(TEMPORAL_TLS)
    : apiKey || Object.values(tls).some(Boolean);
  return { apiKey, tls: wanted ? tls : false };
}

async function connectToCluster(cluster: NonNullable<Settings['cluster']>): Promise<Temporal> {
  const { address, namespace } = cluster;
  try {
    const metadata = { 'temporal-namespace': namespace };
    const connection = await NativeConnection.connect({ address, metadata, ...security() });
    await connection.workflowService.describeNamespace({ namespace });
    return { ...cluster, connection };
  } catch (error) {
    throw new UsageError(
      `The namespace "${namespace}" of Temporal at ${address} cannot be used (${messageOf(error)}). Check the TEMPORAL_ variables.`,
    );
  }
}

export async function connectToTemporal({ home, cluster }: Settings): Promise<Temporal> {
  if (cluster) return connectToCluster(cluster);
  const embedded = await ensureDevServer(home);
  const [address, namespace] = [`127.0.0.1:${embedded.ports.grpc}`, 'default'];
  const connection = await NativeConnection.connect({ address });
  const config = { workflowExecutionRetentionTtl: msToTs(retention) };
  await connection.workflowService.updateNamespace({ namespace, config });
  return { connection, address, namespace, webUrl: `http://127.0.0.1:${embedded.ports.web}`, embedded };
}
