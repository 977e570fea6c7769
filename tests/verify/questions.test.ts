import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { judgeRun, takeBaseline } from '../../activities/verify/judge.ts';
import { describeVerifier } from '../../artifacts-schema/verifier-description.ts';
import { Verifier } from '../../artifacts-schema/verifier.ts';
import { call, folderWith, run, verdictOf, write } from './support.ts';

const idle = () => {};

describe('a command', () => {
  const program = `process.exit(require('fs').readFileSync(process.env.FILE, 'utf8') === process.argv.at(-1) ? 0 : 1)`;
  function holding(...words) {
    const folder = folderWith({ file: '' });
    const argv = [process.execPath, '-e', program, ...words];
    const save = ({ text }) => write(folder, 'file', text);
    return { save, verifier: { kind: 'command', argv, env: [`FILE=${join(folder, 'file')}`] } };
  }

  test('gets a value as one argument, and counts only if it did not hold before', async () => {
    const { verifier, save } = holding('--', '${text}');
    const values = { text: '-n two words; $HOME "quoted" *' };
    expect(await verdictOf(verifier, values, idle)).toBe('refuted');
    expect(await verdictOf(verifier, values, save)).toBe('confirmed');
    const again = await run(verifier, values, save, { waitMs: 600_000 });
    expect(again).toMatchObject({
      verdict: 'indeterminate',
      reason: expect.stringContaining('already passed'),
    });
  });

  test.each([
    ['${text}', '--version'],
    ['-${text}', 'v'],
    ['--${text}', 'version'],
  ])('does not let %s become an option', async (word, text) => {
    expect(await run(holding(word).verifier, { text }, idle)).toEqual({
      verdict: 'halted',
      reason: expect.stringContaining('taken for an option'),
    });
  });

  test('halts the run when the program is missing', async () => {
    expect(await verdictOf({ kind: 'command', argv: [join(folderWith(), 'absent')] }, {}, idle)).toBe(
      'halted',
    );
  });

  test.each([[['${program}']], [['sh', '-c', 'grep ${text} file']]])('%j is not a valid verifier', (argv) => {
    expect(Verifier.safeParse({ kind: 'command', argv }).success).toBe(false);
  });
});

describe('an HTTP check', () => {
  let answer;
  const requests = [];
  const server = createServer((request, response) => {
    requests.push([request.url, request.headers.authorization]);
    response
      .writeHead(answer.status ?? 200, { location: '/elsewhere', connection: 'close' })
      .end(JSON.stringify(answer.body));
  });
  beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
  afterAll(() => once(server.close(), 'close'));

  function ask(before, after, who = 'A&B/c d?#') {
    const url = `http://127.0.0.1:${server.address().port}/orders/\${who}?q=\${who}`;
    const verifier = {
      kind: 'http',
      url,
      headers: ['Authorization: Bearer ${token}'],
      body: [{ field: 'who', is: '${who}' }],
    };
    answer = before;
    return run(verifier, { who, token: 'hunter2' }, () => (answer = after), { secrets: ['token'] });
  }
  const order = { who: 'A&B/c d?#' };

  test('percent-encodes values and sends headers', async () => {
    expect((await ask({ status: 404 }, { body: { orders: [order] } })).verdict).toBe('confirmed');
    expect(requests.at(-1)).toEqual(['/orders/A%26B%2Fc%20d%3F%23?q=A%26B%2Fc%20d%3F%23', 'Bearer hunter2']);
  });

  test.each([
    ['refuted', { body: [] }, { body: [order, order] }],
    ['refuted', { body: [] }, { status: 404 }],
    ['indeterminate', { body: [order] }, { body: [order] }],
    ['indeterminate', { body: [] }, { status: 503 }],
    ['indeterminate', { body: [] }, { status: 302 }],
    ['halted', { status: 401 }, { body: [order] }],
  ])('is %s when %j becomes %j', async (verdict, before, after) => {
    expect((await ask(before, after)).verdict).toBe(verdict);
  });

  test('a value cannot choose the host or climb the path', async () => {
    expect(Verifier.safeParse({ kind: 'http', url: 'http://127.0.0.1${rest}' }).success).toBe(false);
    expect((await ask({}, {}, '..')).verdict).toBe('halted');
  });
});

test.each([
  ['unverified', false, { passed: true }],
  ['refuted', false, { passed: false }],
  ['refuted', false, { passed: true, surprise: 'An error is open.' }],
  ['confirmed', true, { passed: true }],
  ['indeterminate', true, { passed: false }],
])(
  'a run is %s when a file verifier is %s and the screen gives %j',
  async (verdict, hasFile, { passed, surprise }) => {
    const path = folderWith();
    const verifiers = [
      { kind: 'screen', shows: { kind: 'closed', window: 'dialog' } },
      { kind: 'file', path, files: hasFile ? [{ change: 'written', name: 'out' }] : [] },
    ];
    const agent = (name, request) =>
      name === 'checkScreen' ? { shown: [{ passed, detail: 'Seen.' }], surprise } : call(name, request);
    const verification = { verifiers, context: { values: {}, secrets: [] } };
    const { baseline } = await takeBaseline(agent, verification);
    if (hasFile) write(path, 'out', 'text');
    expect((await judgeRun(agent, { ...verification, baseline })).verdict).toBe(verdict);
  },
);

test('a description reveals the whole command, with no character that could hide part of it', () => {
  const text = describeVerifier({
    kind: 'command',
    argv: ['check', 'a b', '\r\u001B[2K\u202E'],
    env: ['A=b'],
  });
  expect(text).toContain(String.raw`"check" "a b" "\r\u001b[2K\u{202e}"`);
  expect(text).toContain('"A=b"');
  expect(describeVerifier({ kind: 'http', url: 'http://127.0.0.1/a/${b}' })).toContain(
    'http://127.0.0.1/a/${b}',
  );
});
