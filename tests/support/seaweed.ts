import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { CreateBucketCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import { until } from './until.ts';

const [accessKey, secretKey, bucket] = ['tester', 'not-a-real-key', 'reprise'];

/** An S3 server on loopback with one bucket. `config` is for a client, and `env` for a command. */
export async function startSeaweed() {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-s3-'));
  const identity = {
    name: 'tester',
    credentials: [{ accessKey, secretKey }],
    actions: ['Admin', 'Read', 'Write', 'List'],
  };
  writeFileSync(join(folder, 's3.json'), JSON.stringify({ identities: [identity] }));
  // Each port also opens the one 10,000 above it, and all must stay below those that the system hands out.
  const port = randomInt(12_000, 19_000);
  const settings = {
    dir: folder,
    ip: '127.0.0.1',
    'ip.bind': '127.0.0.1',
    'master.telemetry': false,
    'master.peers': 'none',
    'master.port': port + 1,
    'master.volumeSizeLimitMB': 64,
    'volume.port': port + 2,
    'volume.max': 100,
    'volume.preStopSeconds': 0,
    'filer.port': port + 3,
    'filer.localSocket': join(folder, 'filer.sock'),
    s3: true,
    's3.port': port,
    's3.port.iceberg': 0,
    's3.config': join(folder, 's3.json'),
    's3.localSocket': join(folder, 's3.sock'),
  };
  const PATH = [join(import.meta.dirname, '../../.tools/seaweedfs/bin'), process.env.PATH].join(delimiter);
  const args = ['server', ...Object.entries(settings).map(([name, value]) => `-${name}=${value}`)];
  const server = spawn('weed', args, { env: { PATH, TMPDIR: folder }, cwd: folder, stdio: 'ignore' });
  await once(server, 'spawn');
  const exited = once(server, 'exit');

  const endpoint = `http://127.0.0.1:${port}`;
  const config = {
    endpoint,
    region: 'us-east-1',
    forcePathStyle: true,
    credentials: { accessKeyId: accessKey, secretAccessKey: secretKey },
  };
  const client = new S3Client(config);
  const overwrite = (Key: string, Body: string) =>
    client.send(new PutObjectCommand({ Bucket: bucket, Key, Body }));
  async function stop() {
    client.destroy();
    server.kill('SIGKILL');
    await exited;
    for (const [offset, part] of ['s3', 'master', 'volume', 'filer'].entries())
      rmSync(`/tmp/seaweedfs-${part}-grpc-${port + offset + 10_000}.sock`, { force: true });
    rmSync(folder, { recursive: true, force: true });
  }
  try {
    await until(() => client.send(new CreateBucketCommand({ Bucket: bucket })));
    // After its first write it takes no other until it has warmed up, which takes about 13 seconds.
    for (const key of ['first', 'second']) await until(() => overwrite(key, key));
  } catch (error) {
    await stop();
    throw error;
  }
  const env = {
    REPRISE_STORE: `s3://${bucket}/shared`,
    AWS_ENDPOINT_URL: endpoint,
    AWS_REGION: config.region,
    AWS_ACCESS_KEY_ID: accessKey,
    AWS_SECRET_ACCESS_KEY: secretKey,
    AWS_EC2_METADATA_DISABLED: 'true',
  };
  return { bucket, config, env, overwrite, stop };
}
