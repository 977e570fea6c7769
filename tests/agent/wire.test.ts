import { PassThrough } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { z } from 'zod';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { parseTarget } from '../../targets/client/target.ts';
import { connect, ConnectionLost, serve } from '../../targets/wire/calls.ts';
import { readFrames, writeFrame } from '../../targets/wire/frames.ts';
import { preface, readPreface } from '../../targets/wire/preface.ts';

const seeded = { seed: 3, numRuns: 100 };
const cuts = fc.integer({ min: 1, max: 40 });

function inPieces(bytes, size) {
  const stream = new PassThrough();
  for (let at = 0; at < bytes.length; at += size) stream.write(bytes.subarray(at, at + size));
  return stream.end();
}

test('messages arrive whole after a preface and login chatter, however the bytes are cut', async () => {
  const messages = fc.array(fc.record({ text: fc.string({ unit: 'grapheme' }), number: fc.integer() }));
  await fc.assert(
    fc.asyncProperty(fc.string(), messages, cuts, async (chatter, sent, size) => {
      const written = new PassThrough();
      written.write(chatter + preface({ state: 'ready' }));
      for (const message of sent) writeFrame(written, message);
      const input = inPieces(await buffer(written.end()), size);
      expect(await readPreface(input)).toEqual({ state: 'ready' });
      const received = [];
      await readFrames({ input, output: new PassThrough() }, (message) => received.push(message));
      expect(received).toEqual(sent);
    }),
    seeded,
  );
});

function pair(handle) {
  const [up, down] = [new PassThrough(), new PassThrough()];
  const operations = { work: { request: z.string(), reply: z.string() } };
  const served = serve(operations, { work: handle }, { input: up, output: down });
  return { ...connect({ input: down, output: up }, 'the peer'), served, up, down };
}

test('a usage error stays one, and a malformed request reaches no handler', async () => {
  const requests = [];
  const { call } = pair(async (request) => {
    requests.push(request);
    throw new UsageError('Do it differently.');
  });
  await expect(call('work', 'a')).rejects.toBeInstanceOf(UsageError);
  await expect(call('work', 7)).rejects.toThrow(/expected string/);
  await expect(call('constructor', 'a')).rejects.toThrow(/no operation/);
  expect(requests).toEqual(['a']);
});

test('a cut stream fails the call and aborts its handler', async () => {
  const started = Promise.withResolvers();
  const { call, served, up, down } = pair((_, { signal }) => {
    started.resolve(signal);
    return new Promise((resolve) => signal.addEventListener('abort', () => resolve('late')));
  });
  const reply = call('work', 'a');
  const signal = await started.promise;
  up.destroy();
  down.destroy();
  await expect(reply).rejects.toBeInstanceOf(ConnectionLost);
  await served;
  expect(signal.aborted).toBe(true);
});

test.each([
  ['ssh://box', { host: 'box' }],
  ['ssh://ann@box.example:2222', { host: 'box.example', user: 'ann', port: 2222 }],
  [
    'ssh://CORP%5CAnn%20Lee@[::1]?display=:1&node=/opt/node',
    { host: '::1', user: 'CORP\\Ann Lee', display: ':1', node: '/opt/node' },
  ],
])('reads the target %s', (text, fields) => {
  expect(parseTarget(text)).toEqual({ kind: 'ssh', ...fields });
});

test.each([
  '',
  'box',
  'ssh://',
  'ssh://-v',
  'ssh://a;b',
  'ssh://%24x@box',
  'ssh://box:0',
  'ssh://box:99999',
  'ssh://box/path',
  'ssh://box?screen=1',
  'ssh://box?display=far:0',
  'ssh://box?node=a;b',
])('refuses the target "%s"', (text) => {
  expect(() => parseTarget(text)).toThrow(UsageError);
});

test('refuses a password without repeating it', () => {
  expect(() => parseTarget('ssh://ann:hunter2@box')).toThrow(/^A target cannot hold a password(?!.*hunter2)/);
});
