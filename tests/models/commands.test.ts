import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeEach, expect, test } from '@jest/globals';
import { standInKey, startModelServer } from '../support/model-server.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { filesUnder } from '../support/teaching.ts';
import { until } from '../support/until.ts';

const server = await startModelServer();
const reprise = temporaryReprise(server.env);
const daemons = [];
beforeEach(() => server.reset());
afterAll(async () => {
  for (const daemon of daemons) daemon.kill();
  await Promise.all([server.stop(), reprise.remove()]);
});

const acting = (name, input) => ({ toolCalls: [{ name, input }] });
const answers = (greenAt) => [
  { json: { rectangles: 3, highest: 'green' } },
  acting('left_click', { coordinate: greenAt }),
  acting('scroll', { coordinate: [760, 615], scroll_direction: 'down', scroll_amount: 3 }),
  acting('key', { text: 'ctrl+s' }),
];

test('check passes a model that can see and point, and keeps its exchanges without the key', async () => {
  server.script(...answers([1150, 195]));
  const { checks } = await reprise.ok(['models', 'check', 'anthropic/m']);
  expect(checks.map(({ passed }) => passed)).toEqual([true, true, true, true, true]);
  const { stdout } = await reprise.run(['models', 'exchange', checks[2].calls[0].exchange.slice(0, 12)]);
  expect(stdout).toMatch(/green rectangle[^]*left_click/);
  expect(filesUnder(reprise.home).filter((file) => readFileSync(file).includes(standInKey))).toEqual([]);
});

test('check passes the recorded replies of a model with no tool of its own', async () => {
  const recorded = JSON.parse(
    readFileSync(join(import.meta.dirname, '../fixtures/models/check.json'), 'utf8'),
  );
  server.script(...recorded.map(({ reply }) => ({ text: reply.text })));
  expect(await reprise.ok(['models', 'check', 'openai/m'])).toMatchObject({ passed: true });
  expect(server.requests).toHaveLength(4);
});

test('check fails a model that points in thousandths', async () => {
  server.script(...answers([805, 243]));
  const { code, json } = await reprise.json(['models', 'check', 'anthropic/m']);
  expect([code, json.checks.filter(({ passed }) => !passed).map(({ name }) => name)]).toEqual([
    1,
    ['clicking'],
  ]);
});

test('check sends nothing unless a model is named', async () => {
  expect((await reprise.run(['models', 'check'])).code).toBe(2);
  expect([...server.requests, ...server.preflights]).toEqual([]);
});

/** A session bus that starts no services, and a real Secret Service on it. */
async function startKeyring() {
  const { folder } = reprise;
  const address = `unix:path=${folder}/bus`;
  const policy = '<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>';
  writeFileSync(
    join(folder, 'bus.conf'),
    `<busconfig><listen>${address}</listen><policy context="default">${policy}</policy></busconfig>`,
  );
  const bus = spawn('dbus-daemon', [`--config-file=${folder}/bus.conf`, '--print-address']);
  daemons.push(bus);
  await once(bus.stdout, 'data');
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    XDG_RUNTIME_DIR: folder,
    DBUS_SESSION_BUS_ADDRESS: address,
    DBUS_SYSTEM_BUS_ADDRESS: address,
  };
  const keyring = spawn('gnome-keyring-daemon', ['--foreground', '--unlock', '--components=secrets'], {
    env,
  });
  daemons.push(keyring);
  keyring.stdin.end('password');
  return { DBUS_SESSION_BUS_ADDRESS: address, OPENAI_API_KEY: '' };
}

test('a key in the OS keyring goes to its own endpoint and no other', async () => {
  const env = await startKeyring();
  await until(
    async () =>
      (await reprise.run(['models', 'login', 'openai'], { env, input: `${standInKey}\n` })).code === 0,
  );
  const keySentWith = async (others = {}) => {
    await reprise.run(['models', 'check', 'openai/m'], { env: { ...env, ...others } });
    return server.preflights.at(-1).headers.authorization;
  };
  expect(await keySentWith()).toBe(`Bearer ${standInKey}`);
  expect(await keySentWith({ OPENAI_BASE_URL: `${server.url}/other` })).toBe('Bearer none');
  expect(await reprise.ok(['models', 'logout', 'openai'], { env })).toMatchObject({ removed: true });
  expect(await keySentWith()).toBe('Bearer none');
});
