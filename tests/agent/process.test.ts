import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { PassThrough } from 'node:stream';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { UsageError } from '../../artifacts-schema/errors.ts';
import { meetSessionAgent, relay } from '../../targets/agent/session-bridge.ts';
import { connectAgent } from '../../targets/client/connect-agent.ts';
import { agentBundle } from '../../targets/client/launch.ts';
import { connect, ConnectionLost } from '../../targets/wire/calls.ts';
import { preface } from '../../targets/wire/preface.ts';
import { startTestDesktop, until } from '../support/desktop.ts';

const local = { kind: 'local' };
let screen;

beforeAll(async () => void (screen = await startTestDesktop()));
afterAll(() => screen.stop());

test('a missing display and a Wayland session reach the caller as usage errors', async () => {
  const noDisplay = await connectAgent(local, { ...screen.env, DISPLAY: '' }).catch((error) => error);
  const wayland = await connectAgent(local, { ...screen.env, XDG_SESSION_TYPE: 'wayland' }).catch(
    (error) => error,
  );
  expect([noDisplay, wayland]).toEqual([expect.any(UsageError), expect.any(UsageError)]);
  expect(wayland.message).toMatch(/Wayland/);
});

test('the agent ends when its desktop goes', async () => {
  const brief = await startTestDesktop();
  // Without this mark the agent is not among the processes that stopping the desktop ends.
  const agent = await connectAgent(local, { ...brief.env, REPRISE_SANDBOX: '' });
  await agent.call('acquire', { lease: 'lease' });
  await brief.stop();
  await agent.closed;
  await expect(agent.call('windows', {})).rejects.toBeInstanceOf(ConnectionLost);
});

describe('the bridge into a session', () => {
  test('carries calls for the bearer of the ticket alone, and the agent ends with it', async () => {
    let exited = Promise.resolve([]);
    const socket = await meetSessionAgent(async (ticket) => {
      exited = once(spawn(process.execPath, [agentBundle, 'session', ticket], { env: screen.env }), 'exit');
      const stranger = await until(async () => {
        const attempt = createConnection(JSON.parse(readFileSync(ticket, 'utf8')).pipe);
        return once(attempt, 'connect').then(() => attempt);
      });
      stranger.write(preface({ token: 'not the token' }));
      await once(stranger.resume(), 'close');
      return async () => {};
    });
    const [up, down] = [new PassThrough(), new PassThrough()];
    const relayed = relay(socket, { input: up, output: down });
    const { call } = connect({ input: down, output: up }, 'the bridge');
    expect(await call('capture', {})).toMatchObject({ width: 1280, height: 800 });
    up.end();
    await relayed;
    expect(await exited).toEqual([0, null]);
  });

  test('says to log on when no agent comes', async () => {
    await expect(meetSessionAgent(async () => async () => {}, 100)).rejects.toThrow(/Log on there/);
  });
});
