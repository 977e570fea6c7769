import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { connectAgent, keepLease } from '../../targets/client/connect-agent.ts';
import { parseTarget } from '../../targets/client/target.ts';
import { ConnectionLost } from '../../targets/wire/calls.ts';
import { openX11Desktop } from '../../targets/x11/desktop.ts';
import { eventually, startTestDesktop, until } from '../support/desktop.ts';
import { startSshd } from '../support/sshd.ts';
import { mousepadContext, mousepadStep } from './mousepad.ts';

const hold = { kind: 'hold', button: 'left', durationMs: 50_000, modifiers: ['Shift'] };
const step = mousepadStep({ element: { role: 'text' } }, hold);
let screen, desktop, sshd;

beforeAll(async () => {
  [screen, sshd] = await Promise.all([startTestDesktop(), startSshd()]);
  await screen.launch(['mousepad', '--disable-server'], 'Mousepad');
  desktop = await openX11Desktop(screen.env);
});
afterAll(async () => {
  sshd.stop();
  await desktop.close();
  await screen.stop();
});

const locally = () => connectAgent({ kind: 'local' }, screen.env);
const overSsh = () => connectAgent(parseTarget(`${sshd.url}?display=${screen.env.DISPLAY}`), sshd.env);
const holds = (held) => eventually(async () => expect(await desktop.heldInput()).toEqual(held));

test.each([
  ['is killed', locally, ({ hello }) => process.kill(hello.pid, 'SIGKILL')],
  ['is asked to end', locally, ({ hello }) => process.kill(hello.pid, 'SIGTERM')],
  ['has its connection cut', overSsh, () => sshd.cut()],
  ['hears nothing more over its connection', overSsh, () => sshd.silence()],
])('Shift and a button are released when the agent %s', async (_, connect, mishap) => {
  const agent = await connect();
  const context = mousepadContext();
  const { lease } = context;
  await until(async () => (await agent.call('acquire', { lease, lapseMs: 6000 })).status === 'acquired');
  keepLease(agent, lease);
  expect(await agent.call('begin', { context, launch: {}, abandon: false })).toEqual({ status: 'done' });
  const ending = agent.call('step', { context, step, visit: 1, verifiedNext: false }).catch((error) => error);
  await holds({ keys: ['Shift'], buttons: ['left'] });

  mishap(agent);
  await holds({ keys: [], buttons: [] });
  sshd.cut();
  await agent.closed;
  const ended = await ending;
  expect(ended instanceof ConnectionLost || ended.verdict.status === 'interrupted').toBe(true);
});
