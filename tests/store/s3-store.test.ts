import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { S3Store } from '../../activities/store/s3-store.ts';
import { sample } from '../library/sample.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { startSeaweed } from '../support/seaweed.ts';
import { storeContract } from './store-contract.ts';

const reprise = temporaryReprise();
let s3;
beforeAll(async () => (s3 = await startSeaweed()));
afterAll(() => Promise.all([s3.stop(), reprise.remove()]));

storeContract(
  () => new S3Store(s3.bucket, 'contract', s3.config),
  (hash) => s3.overwrite(`contract/blobs/${hash}`, 'precioux'),
);

test.each([
  ['a wrong key', { AWS_SECRET_ACCESS_KEY: 'wrong' }, 'refused a request'],
  ['a malformed address', { REPRISE_STORE: 'bucket' }, 'Give s3://'],
])('explains %s', async (_, wrong, message) => {
  const { code, stderr } = await reprise.run(['import', sample], { env: { ...s3.env, ...wrong } });
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)]);
});
