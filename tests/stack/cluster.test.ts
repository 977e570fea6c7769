import { spawn } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { pathWithTools } from '../../workers/installation.ts';
import { namespaceIdAt } from '../../workers/stack/dev-server-record.ts';
import { devServerArguments, freePorts } from '../../workers/stack/dev-server.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { startSeaweed } from '../support/seaweed.ts';
import { eventually, until } from '../support/until.ts';
import { startGateway } from './gateway.ts';
import { addGuestBook } from './guest-book.ts';

const [office, desk] = [temporaryReprise(), temporaryReprise()];
let s3, server, gateway;

beforeAll(async () => {
  const ports = await freePorts();
  const args = [...devServerArguments(join(office.folder, 'cluster.db'), ports), '--namespace', 'clerks'];
  server = spawn('temporal', args, { env: { ...office.env, PATH: pathWithTools() }, stdio: 'ignore' });
  s3 = await startSeaweed();
  await until(() => namespaceIdAt(ports));
  gateway = await startGateway(office.folder, `127.0.0.1:${ports.grpc}`);
  const settings = { ...s3.env, ...gateway.env, TEMPORAL_NAMESPACE: 'clerks' };
  Object.assign(office.env, settings);
  mkdirSync(desk.home);
  writeFileSync(
    join(desk.home, 'settings.env'),
    Object.entries(settings)
      .map(([name, value]) => `${name}=${value}\n`)
      .join(''),
  );
});

afterAll(async () => {
  await Promise.all([office.ok(['down']), desk.remove()]);
  gateway?.stop();
  server.kill('SIGKILL');
  await Promise.all([s3?.stop(), office.remove()]);
});

test.each([
  ['a wrong key', { TEMPORAL_API_KEY: 'wrong' }, 'wrong key'],
  ['an unknown namespace', { TEMPORAL_NAMESPACE: 'nobody' }, 'not found'],
  ['a certificate for another name', { TEMPORAL_TLS_SERVER_NAME: 'other.test' }, 'ertificate'],
])('explains %s, and leaves nothing running', async (_, env, message) => {
  expect(await office.run(['up'], { env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(message),
  });
  await eventually(async () => expect((await office.ok(['status'])).running).toBe(false));
});

test('sends a run to the desktop of another home, started as the image starts it, which has the secret', async () => {
  await addGuestBook(office, 'secret');
  const run = ['run', 'sign', '--target', 'worker:desk'];
  expect(await office.run(run)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('There is no worker "desk"'),
  });

  writeFileSync(join(desk.folder, 'go'), '');
  const worker = desk.start(['--name', 'desk'], {
    bin: join(import.meta.dirname, '../../docker/entry.sh'),
    env: {
      TEMPORAL_ADDRESS: office.env.TEMPORAL_ADDRESS,
      REPRISE_STORE: office.env.REPRISE_STORE,
      BOOK: desk.folder,
      REPRISE_SECRET_SIGNATURE: 'swordfish',
    },
  });
  await until(() => worker.output.stderr.includes('as worker:desk'));
  expect(await office.ok(run)).toMatchObject({ outcome: 'completed_unverified' });
  await eventually(() => expect(readFileSync(join(desk.folder, 'signed'), 'utf8')).toBe('swordfish\n'));
  expect(['temporal', 'store', 'sandboxes'].filter((part) => existsSync(join(office.home, part)))).toEqual(
    [],
  );

  worker.child.kill();
  expect((await worker.ended).code).toBe(0);
  expect((await desk.ok(['status'])).running).toBe(false);
  expect((await office.run(run)).code).toBe(2);
});
