import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from '@jest/globals';
import { forTemporal } from '../../activities/models/activity-failure.ts';
import { Budget, totalCostOf } from '../../activities/models/budget.ts';
import { retryDelayOf } from '../../activities/models/failure.ts';
import { Models } from '../../activities/models/models.ts';
import { setUpModel } from '../../activities/models/setup.ts';
import { standInKey, startModelServer } from '../support/model-server.ts';
import { until } from '../support/until.ts';
import { blank, Colour, modelRig, prompt, protocols } from './support.ts';

const { server, folder, store, models, callerWith, open } = await modelRig();
const red = { json: { colour: 'red', shade: null } };
const ask = async (model, options = {}) =>
  (await model).ask(prompt, Colour, { budget: new Budget(), ...options });
const failureOf = (call) =>
  call.then(
    () => undefined,
    (failure) => failure,
  );

describe.each(Object.keys(protocols))('%s', (protocol) => {
  test('sends text and pictures, and returns the value with its account', async () => {
    const [image, budget] = [await blank(30, 20), new Budget()];
    const model = await open(protocol, { REPRISE_MODEL_PRICES: `${protocols[protocol][0]}=2,10,1` }, 'high');
    server.script(red);
    const value = await model.ask({ ...prompt, stable: [{ text: 'Always so.' }, { image }] }, Colour, {
      budget,
    });
    expect(value).toEqual({ colour: 'red' });
    const [{ text, images, bytes, headers }] = server.requests;
    expect(text).toMatch(/Be brief[^]*Always so[^]*Which colour/);
    expect(images.map((sent) => sent.equals(image))).toEqual([true]);
    expect(bytes.toString()).toMatch(/(effort|Level)":"high"/i);
    expect(bytes.toString()).toContain('"required":["colour","shade"]');
    expect(JSON.stringify(headers)).toContain(standInKey);
    expect(budget.calls).toMatchObject([
      { tokens: { input: 100, output: 20, cacheRead: 50 }, costUsd: 0.00045 },
    ]);
    expect((await store.get(budget.calls[0].exchange)).toString()).toContain('Which colour?');
  });

  test.each([
    ['rate-limited', true, { status: 429 }],
    ['overloaded', true, { status: 529 }],
    ['cut-off', true, { ...red, fault: 'drop' }],
    ['cut-off', true, { ...red, fault: 'close' }],
    ['unauthorized', false, { status: 401 }],
    ['quota', false, { status: 429, body: { error: { code: 'insufficient_quota' } } }],
    ['rejected', false, { status: 400 }],
    ['refused', false, { ...red, ending: 'refused' }],
    ['truncated', false, { ...red, ending: 'truncated' }],
  ])('fails as %s after one request', async (kind, retryable, answer) => {
    const budget = new Budget();
    server.always(answer);
    const failure = await failureOf(ask(open(protocol), { budget }));
    expect([failure.kind, !forTemporal(failure).nonRetryable]).toEqual([kind, retryable]);
    expect(server.requests).toHaveLength(1);
    expect(budget.calls).toMatchObject([{ failure: kind }]);
  });

  test('passes Retry-After to Temporal, and keeps a quoted key out of the message', async () => {
    server.script({
      status: 429,
      headers: { 'retry-after': '7' },
      body: { error: { message: `Slow down, ${standInKey}` } },
    });
    const failure = await failureOf(ask(open(protocol)));
    expect(forTemporal(failure).nextRetryDelay).toBe(7000);
    expect(failure.message).toContain('Slow down, [key]');
  });

  test('gives up on silence, and on a reply that never ends', async () => {
    server.script({ ...red, fault: 'stall' });
    expect((await failureOf(ask(open(protocol, { REPRISE_MODEL_INACTIVITY: '0.2' })))).kind).toBe('stalled');
    server.always({ ...red, fault: 'trickle' });
    expect((await failureOf(ask(open(protocol, { REPRISE_MODEL_LIMIT: '0.2' })))).kind).toBe('overlong');
  });

  test('drops a reply that comes after a stop, and hangs up', async () => {
    const stop = new AbortController();
    server.script(() => (stop.abort(), { ...red, fault: 'trickle' }));
    expect((await failureOf(ask(open(protocol), { signal: stop.signal }))).kind).toBe('stopped');
    await until(() => server.requests[0].closed);
  });

  test('does not follow a redirect with its key', async () => {
    const other = await startModelServer();
    server.script({ status: 307, headers: { location: `${other.url}/v1/chat/completions` } });
    const failure = await failureOf(ask(open(protocol)));
    await other.stop();
    expect([failure.kind, other.requests]).toEqual(['rejected', []]);
  });

  test('finds a wrong key at the preflight', async () => {
    await (await open(protocol)).preflight();
    const wrong = { OPENAI_API_KEY: 'wrong', ANTHROPIC_API_KEY: 'wrong', GOOGLE_API_KEY: 'wrong' };
    expect((await failureOf((await open(protocol, wrong)).preflight())).kind).toBe('unauthorized');
    expect([server.preflights.length, server.requests.length]).toEqual([2, 0]);
  });
});

test.each([
  ['json_schema', { response_format: { type: 'json_schema', json_schema: { strict: true } } }],
  ['json_object', { response_format: { type: 'json_object' } }],
  ['function', { tool_choice: { function: { name: 'test' } } }],
])('a compatible server is asked by %s', async (mode, sent) => {
  server.script(red);
  expect(await ask(open('chat', { REPRISE_OPENAI_OUTPUT: mode }))).toEqual({ colour: 'red' });
  expect(server.requests[0].body).toMatchObject(sent);
});

test('reads the reply of a server that does not stream', async () => {
  const choices = [
    { index: 0, message: { role: 'assistant', content: '{"colour":"red"}' }, finish_reason: 'stop' },
  ];
  server.script({ status: 200, body: { choices } });
  expect(await ask(open('chat'))).toEqual({ colour: 'red' });
});

test('reads JSON inside reasoning and a fence', async () => {
  server.script({ text: '<think>{"colour":"blue"}</think>\nHere:\n```json\n{"colour":"red"}\n```' });
  expect(await ask(open('chat'))).toEqual({ colour: 'red' });
});

test('quotes the faults of a reply once, and then fails', async () => {
  server.script({ json: { colour: 3 } }, red);
  expect(await ask(open('chat'))).toEqual({ colour: 'red' });
  expect(server.requests[1].text).toMatch(/- colour: .*expected string/);
  server.always({ text: '[{"Type":"Type"}]' });
  expect((await failureOf(ask(open('chat')))).kind).toBe('malformed');
  expect(server.requests).toHaveLength(4);
});

test('names a server that is not there', async () => {
  const gone = await startModelServer();
  await gone.stop();
  expect(await failureOf(ask(open('chat', gone.env)))).toMatchObject({
    kind: 'unreachable',
    retryable: true,
  });
});

test('reads a delay as seconds, as a date, or from the body', () => {
  const delay = (headers, body = '') => retryDelayOf(new Headers(headers), body, Date.UTC(2030, 0, 1));
  expect(delay({ 'retry-after': '2', 'retry-after-ms': '1500' })).toBe(1500);
  expect(delay({ 'retry-after': 'Tue, 01 Jan 2030 00:00:09 GMT' })).toBe(9000);
  expect(delay({}, '{"retryDelay": "3.5s"}')).toBe(3500);
  expect(delay({ 'retry-after': 'soon' })).toBeUndefined();
});

describe('a budget', () => {
  test('stops calls at its limit, over a restart too', async () => {
    server.always(red);
    const first = new Budget({ calls: 1 });
    await ask(open('chat'), { budget: first });
    expect(totalCostOf(first.calls)).toBeUndefined();
    expect((await failureOf(ask(open('chat'), { budget: new Budget({ calls: 1 }, first) }))).kind).toBe(
      'over-budget',
    );
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    ['no price', {}, red, 0],
    ['no count of tokens', { REPRISE_MODEL_PRICES: 'openai/m=0,0' }, { ...red, tokens: null }, 1],
    ['its money spent', { REPRISE_MODEL_PRICES: 'openai/m=4000,0' }, red, 2],
  ])('that limits spending stops with %s', async (_, settings, answer, calls) => {
    server.always(answer);
    const budget = new Budget({ spendUsd: 1 });
    for (let count = 0; count < 3; count++) await failureOf(ask(open('chat', settings), { budget }));
    expect(server.requests).toHaveLength(calls);
  });

  test('counts actions', () => {
    const budget = new Budget({ actions: 3 });
    budget.takeActions(3);
    expect(() => budget.takeActions(1)).toThrow('limit of 3');
  });
});

test('replays an exchange with no key and no server, and only for the same request', async () => {
  server.script(red);
  await ask(open('anthropic', { REPRISE_MODEL_RECORD: 'tape' }));
  const [file] = readdirSync(join(folder, 'tape'));
  expect(readFileSync(join(folder, 'tape', file), 'utf8')).not.toMatch(/sk-stand-in|127\.0\.0\.1/);
  const model = await open('anthropic', { REPRISE_MODEL_REPLAY: 'tape', ANTHROPIC_API_KEY: '' });
  expect(await ask(model)).toEqual({ colour: 'red' });
  const other = model.ask({ ...prompt, system: 'Be long.' }, Colour, { budget: new Budget() });
  expect((await failureOf(other)).kind).toBe('unrecorded');
  expect(server.requests).toHaveLength(1);
});

describe('choosing', () => {
  test('gives nothing unless a model is named, and keeps the roles apart', () => {
    const caller = callerWith({ REPRISE_RUN_MODEL: 'google/fast', REPRISE_RUN_EFFORT: 'low' });
    expect(setUpModel('compile', {}, caller)).toBeUndefined();
    expect(setUpModel('run', { model: 'none' }, caller)).toBeUndefined();
    expect(setUpModel('run', {}, caller)).toMatchObject({
      model: 'fast',
      effort: 'low',
      inactivityMs: 90_000,
      limitMs: 600_000,
    });
  });

  test.each([
    [{ model: 'gpt' }, {}, /does not name a model/],
    [{ model: 'acme/m' }, {}, /not a provider/],
    [{ model: 'anthropic/m', effort: 'none' }, {}, /not an effort that anthropic offers/],
    [{ effort: 'high' }, {}, /needs a model/],
    [{ model: 'openai/m' }, { OPENAI_BASE_URL: 'http://models.invalid/v1' }, /must use HTTPS/],
    [
      { model: 'openai/m' },
      { OPENAI_BASE_URL: 'https://me:hunter2@models.invalid' },
      /^(?!.*hunter2).*plain address/,
    ],
    [{ model: 'openai/m' }, { REPRISE_MODEL_PRICES: 'openai/m=cheap' }, /not a price/],
  ])('refuses %j with %j', (choice, settings, message) => {
    expect(() => setUpModel('run', choice, callerWith(settings))).toThrow(message);
  });

  test('after a restart, takes a key only from a caller who names the same endpoint', async () => {
    const setup = await models.choose('run-1', 'run', { model: 'openai/m' }, callerWith());
    expect(JSON.stringify(setup)).not.toContain(standInKey);
    process.env.DBUS_SESSION_BUS_ADDRESS = callerWith().environment.DBUS_SESSION_BUS_ADDRESS;
    const restarted = new Models(store);
    await restarted.provideAgain('run-1', setup, callerWith({ OPENAI_BASE_URL: `${server.url}/other` }));
    expect((await failureOf(restarted.open('run-1', setup))).kind).toBe('keyless');
    await restarted.provideAgain('run-1', setup, callerWith());
    server.script(red);
    expect(await ask(restarted.open('run-1', setup))).toEqual({ colour: 'red' });
  });
});
