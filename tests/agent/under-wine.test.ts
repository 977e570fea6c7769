import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { agentPackage } from '../../targets/client/agent-package.ts';
import { connectAgent, greet } from '../../targets/client/connect-agent.ts';
import { launchProcess } from '../../targets/client/launch.ts';
import { parseTarget } from '../../targets/client/target.ts';
import { decodePng } from '../../targets/perception/pixels.ts';
import { until } from '../support/until.ts';
import { bundleForWindows, startWineDesktop, windowsNode, windowsPathOf } from '../support/wine.ts';

let screen;

beforeAll(async () => void (screen = await startWineDesktop()));
afterAll(() => screen.stop());

test('under Wine, the bridge reaches the Windows agent over a named pipe', async () => {
  const { folder } = await agentPackage({ os: 'win32', cpu: 'x64' });
  const bridge = await bundleForWindows(join(import.meta.dirname, 'programs/bridge.ts'), screen.folder);
  const agent = await greet(
    launchProcess(windowsNode, [bridge, windowsPathOf(join(folder, 'agent.mjs'))], screen.env),
  );
  expect(agent.hello.platform).toBe('windows');
  const { png } = await agent.call('capture', { maxEdge: 640 });
  expect(await decodePng(png)).toMatchObject({ width: 640, height: 400 });
  await agent.close();
}, 120_000);

test('under Wine, the guardian cleans up after an agent that is killed while driving', async () => {
  const agent = await connectAgent(parseTarget('windows'), screen.env);
  await agent.call('acquire', { lease: 'lease' });
  const { REPRISE_DESKTOP_STATE: state, REPRISE_AUDIT_LOGS: logs } = screen.env;
  expect(existsSync(join(state, 'held.json'))).toBe(true);
  await screen.run('wine', 'taskkill', '/F', '/PID', agent.hello.pid);
  await until(() => !existsSync(join(state, 'held.json')));
  expect(
    readdirSync(logs)
      .map((name) => readFileSync(join(logs, name), 'utf8'))
      .join(),
  ).toMatch(/release-leftovers/);
}, 120_000);
