import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { standInKey, startModelServer } from '../support/model-server.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { filesUnder } from '../support/teaching.ts';
import { eventually } from '../support/until.ts';
import { visitConsole } from './visitor.ts';

const reprise = temporaryReprise();
let server, visitor, page;

beforeAll(async () => {
  server = await startModelServer();
  const unset = Object.fromEntries(Object.keys(server.env).map((name) => [name, undefined]));
  visitor = await visitConsole(reprise, {
    ...unset,
    AWS_EC2_METADATA_DISABLED: 'true',
    DBUS_SESSION_BUS_ADDRESS: `unix:path=${reprise.folder}/no-bus`,
  });
  ({ page } = visitor);
}, 120_000);
afterAll(() => Promise.all([visitor.leave(), server.stop()]).finally(reprise.remove));
afterEach(() => {
  if (visitor.faults.length > 0) throw new Error(visitor.faults.splice(0).join('\n'));
});

const statusOf = (address: string, headers = {}) =>
  new Promise((resolve, reject) => {
    const method = address.includes('/api/') ? 'POST' : 'GET';
    request(address, { method, headers }, (response) => resolve(response.resume().statusCode))
      .on('error', reject)
      .end(method === 'POST' ? '{}' : undefined);
  });

test.each(['', 'page.js', 'api/packs', `pictures/${'0'.repeat(64)}`, 'reports/run-1', 'results/batch-1'])(
  'answers for "%s" only with its own token, host and origin',
  async (path) => {
    const { origin, port, pathname } = new URL(visitor.url);
    const address = visitor.url + path;
    expect(origin).toBe(`http://127.0.0.1:${port}`);
    expect([200, 400]).toContain(await statusOf(address, { origin }));
    expect(await statusOf(`${origin}/${path}`)).toBe(401);
    expect(await statusOf(`${origin}/${'a'.repeat(pathname.length - 2)}/${path}`)).toBe(401);
    expect(await statusOf(address, { host: `other.example:${port}` })).toBe(403);
    for (const other of ['http://other.example', 'http://127.0.0.1:1', 'null'])
      expect(await statusOf(address, { origin: other })).toBe(403);
  },
);

test('refuses a port that is taken', async () => {
  const { code, stderr } = await reprise.run(['console', '--port', new URL(visitor.url).port]);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(/Choose another --port/) });
});

test('says what to do on every empty page, by keyboard, and starts no stack for that', async () => {
  await visitor.open('/');
  await visitor.see('No packs yet');
  await visitor.picture('empty');
  const empties = {
    n: 'Nothing to run',
    r: 'No runs',
    b: 'No batches',
    u: 'No suite',
    s: 'No study',
    c: 'No campaigns',
    d: 'No sandbox',
  };
  for (const [key, words] of Object.entries(empties)) {
    await page.keyboard.type(`g${key}`);
    await visitor.see(words);
  }
  expect((await reprise.json(['status'])).json.running).toBe(false);
});

test('names what is missing', async () => {
  for (const path of ['/runs/absent', '/batches/absent', '/packs/absent']) {
    await visitor.open(path);
    await eventually(async () => {
      const kind = /run|batch|pack/.exec(path)[0];
      expect(await page.getByRole('alert').innerText()).toMatch(new RegExp(`no ${kind}.*absent`));
    });
  }
  await visitor.picture('missing');
});

test('keeps the language and the theme', async () => {
  const background = () => page.evaluate('getComputedStyle(document.documentElement).backgroundColor');
  await visitor.open('/teach');
  const light = await background();
  await visitor.press('Dark theme');
  await visitor.press('简体中文');
  await page.reload();
  await visitor.see('在哪里');
  expect(await background()).not.toBe(light);
  await visitor.picture('chinese-dark');
  await visitor.press('浅色主题');
  await visitor.press('English');
  expect(await background()).toBe(light);
});

test('saves model settings for commands too, and neither stores nor shows a key', async () => {
  await visitor.open('/settings');
  await visitor.field('Speech').fill('nonsense');
  await visitor.press('Save');
  await page.getByRole('alert').waitFor();
  await visitor.field('Speech').fill('openai/whisper-1');
  await visitor.field('Address of openai').fill(server.env.OPENAI_BASE_URL);
  await visitor.press('Save');
  await visitor.see(server.env.OPENAI_BASE_URL, 'table');
  expect(readFileSync(join(reprise.home, 'settings.env'), 'utf8')).toContain('SPEECH_MODEL=openai/whisper-1');

  await page.getByRole('row', { name: 'openai' }).getByRole('button').click();
  await visitor.field('Key').fill(standInKey);
  await visitor.answer('OK');
  await visitor.see('In memory');
  await visitor.picture('settings');
  for (const call of ['keys', 'modelSettings']) {
    const reply = await (await fetch(`${visitor.url}api/${call}`, { method: 'POST', body: '{}' })).text();
    expect(reply).toContain('reply');
    expect(reply).not.toContain(standInKey);
  }
  expect(filesUnder(reprise.home).filter((file) => readFileSync(file).includes(standInKey))).toEqual([]);
});

test('takes dictation, and keeps no sound', async () => {
  const words = 'Enter an order';
  server.always({ status: 200, body: { text: words, segments: [{ start: 0, end: 1, text: words }] } });
  const files = filesUnder(reprise.home);
  await visitor.open('/teach');
  await visitor.press('Dictate: What the task is for');
  await visitor.see(/Listening, (?![01] )/);
  await visitor.press('Dictate: What the task is for');
  await eventually(async () => expect(await visitor.field('What the task is for').inputValue()).toBe(words));
  expect(server.requests.at(-1).bytes.includes('WAVE')).toBe(true);
  expect(filesUnder(reprise.home)).toEqual(files);
});
