import { randomUUID } from 'node:crypto';
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { centreOf } from '../../artifacts-schema/geometry.ts';
import { AuditLog } from '../../targets/agent/audit-log.ts';
import { audited } from '../../targets/agent/audited-desktop.ts';
import { createPresence } from '../../targets/presence/handlers.ts';
import { Refused } from '../../targets/presence/hands.ts';
import { openX11Desktop } from '../../targets/x11/desktop.ts';
import { eventually, startTestDesktop, until } from '../support/desktop.ts';
import { openEventTester } from '../support/event-tester.ts';

const { signal } = new AbortController();
const ours = { x: 300, y: 300 };
const theirs = { x: 1200, y: 750 };
let screen, person, tester, desktop, folder, lease, agent;
let agents = [];

/** An agent's presence on a connection of its own, as another process would have. */
async function startAgent(change = (opened) => opened) {
  const opened = await openX11Desktop(screen.env);
  const presence = createPresence(change(opened), folder, () => {});
  const call = (name, request = {}) => presence.handlers[name](request, { signal });
  const started = {
    call,
    view: presence.view,
    acquire: (terms = {}) => call('acquire', { lease, lapseMs: 60_000, ...terms }),
    drive: (work, caller = signal) => presence.drive(lease, caller, work),
    close: () => presence.close().then(() => opened.close()),
  };
  agents.push(started);
  return started;
}

const interruptionOf = (driving) =>
  driving.then(
    () => 'none',
    (error) => error.interruption ?? error,
  );
const standing = async () => (await agent.call('renew', { lease })).interruption;
const forever = (hands) => delay(60_000, undefined, { signal: hands.signal });
const type = (text) => (hands) => hands.type(text, async () => {});
const nothingHeld = () =>
  eventually(async () => expect(await desktop.heldInput()).toEqual({ keys: [], buttons: [] }));
const testerWindow = async () => (await desktop.windows()).find(({ id }) => id === tester.id);

async function shiftDrag(hands) {
  await hands.move(ours);
  await hands.key('Shift', true);
  await hands.button('left', true);
  await forever(hands);
}

async function startShiftDrag() {
  const ending = interruptionOf(agent.drive(shiftDrag));
  await until(() => tester.events().includes('+button 1'));
  return { ending };
}

beforeAll(async () => {
  screen = await startTestDesktop();
  ({ person } = screen);
  await screen.run('xrandr', '--setmonitor', 'left', '640/170x800/210+0+0', 'screen');
  await screen.run('xrandr', '--setmonitor', 'right', '640/170x800/210+640+0', 'none');
  tester = await openEventTester(screen);
  desktop = await openX11Desktop(screen.env);
});
afterAll(async () => {
  await desktop.close();
  await screen.stop();
});
beforeEach(async () => {
  folder = mkdtempSync(join(screen.folder, 'state-'));
  lease = randomUUID();
  await person.xdotool('windowactivate', '--sync', tester.id);
  agent = await startAgent();
  tester.forget();
});
afterEach(async () => {
  await Promise.all(agents.map((each) => each.close()));
  agents = [];
});

describe('the lease', () => {
  test('admits one run at a time, and nothing without it', async () => {
    const rival = await startAgent();
    expect(await interruptionOf(agent.drive(type('a')))).toMatchObject({ kind: 'unleased' });
    expect(await agent.acquire()).toEqual({ status: 'acquired' });
    expect(await agent.acquire()).toEqual({ status: 'acquired' });
    expect(await agent.acquire({ lease: 'another' })).toMatchObject({ status: 'busy' });
    expect(await rival.acquire({ lease: 'another' })).toMatchObject({ status: 'busy' });
    await agent.call('release', { lease });
    await until(async () => (await rival.acquire({ lease: 'another' })).status === 'acquired');
    expect(await interruptionOf(agent.drive(type('a')))).toMatchObject({ kind: 'unleased' });
    expect(tester.events()).toEqual([]);
  });

  test('lets go of everything when it lapses, and the stop key still counts', async () => {
    await agent.acquire({ lapseMs: 2000 });
    expect(await (await startShiftDrag()).ending).toMatchObject({ kind: 'unleased' });
    await nothingHeld();
    await person.press('F9');
    await eventually(async () => expect(await standing()).toMatchObject({ kind: 'stopped' }));
  });

  test('a retry ends the attempt before it, and does not inherit its keys', async () => {
    await agent.acquire();
    const { ending } = await startShiftDrag();
    await agent.drive(type('a'));
    expect(await ending).toMatchObject({ kind: 'unleased' });
    await eventually(() =>
      expect(tester.events()).toEqual(['+Shift_L', '+button 1', '-button 1', '-Shift_L', '+a', '-a']),
    );
  });

  test('no key follows a cancellation', async () => {
    await agent.acquire();
    const caller = new AbortController();
    let asked = 0;
    const typing = (hands) =>
      hands.type('a'.repeat(1000), async () => (++asked > 100 ? caller.abort() : undefined));
    expect(await interruptionOf(agent.drive(typing, caller.signal))).toMatchObject({ kind: 'unleased' });
    await agent.drive(type('z'));
    await until(() => tester.events().includes('-z'));
    expect(tester.events().filter((event) => event === '+a')).toHaveLength(100);
  });
});

describe("a person's input", () => {
  test('pauses typing, and the pause does not say what they typed', async () => {
    await agent.acquire();
    const ending = interruptionOf(agent.drive(type('a'.repeat(50_000))));
    await until(() => tester.events().length > 20);
    await person.press('q');
    const input = [{ kind: 'key', down: true, key: 'Unidentified', code: 0, modifiers: [] }];
    expect(await ending).toEqual({
      kind: 'paused',
      pause: expect.any(String),
      message: 'Someone pressed a key.',
      input,
    });
  });

  test('pauses a long scroll', async () => {
    await agent.acquire();
    const ending = interruptionOf(
      agent.drive((hands) => hands.move(ours).then(() => hands.wheel({ x: 0, y: 1e6 }))),
    );
    await until(() => tester.events().includes('+button 5'));
    await person.press('q');
    expect(await ending).toMatchObject({ kind: 'paused' });
  });

  test('pauses a drag, which is let go', async () => {
    await agent.acquire();
    const { ending } = await startShiftDrag();
    await person.xdotool('mousemove', 310, 310);
    expect(await ending).toMatchObject({ kind: 'paused', input: [{ kind: 'move', at: { x: 310, y: 310 } }] });
    await nothingHeld();
  });

  test('between steps makes a pause that outlives the agent, and ends only when it is named', async () => {
    await agent.acquire();
    await person.move(theirs);
    const { pause } = await until(standing);
    await agents.pop().close();
    agent = await startAgent();
    lease = randomUUID();
    await until(async () => (await agent.acquire()).status === 'acquired');
    expect(await interruptionOf(agent.drive(type('a')))).toMatchObject({ kind: 'paused', pause });

    const other = await startAgent();
    expect(await other.call('resume', { pause: randomUUID() })).toEqual({ resumed: false });
    const waiting = agent.call('waitUntilClear', { lease });
    expect(await other.call('resume', { pause })).toEqual({ resumed: true });
    expect(await waiting).toEqual({ status: 'clear' });
    await agent.drive(type('b'));
    await eventually(() => expect(tester.events()).toEqual(['+b', '-b']));

    await person.move(ours);
    await until(standing);
    expect(await other.call('resume', { pause })).toEqual({ resumed: false });
  });

  test('a damaged pause counts as one', async () => {
    writeFileSync(join(folder, 'pause.json'), '{"form');
    await agent.acquire();
    const { kind, pause } = await interruptionOf(agent.drive(type('a')));
    expect(kind).toBe('paused');
    expect(await agent.call('resume', { pause })).toEqual({ resumed: true });
  });

  test.each([
    ['Enter', '+Return', 3],
    ['Control', '+Control_L', 1],
  ])('%s, held from before the run, is waited out and does not count', async (key, press, presses) => {
    await person.key(key, true);
    const typed = agent.acquire().then(() => agent.drive(type('a')));
    // The second and third Enter are its auto-repeat.
    await until(() => tester.events().filter((event) => event === press).length >= presses);
    await delay(200);
    await person.key(key, false);
    await typed;
    await eventually(() => expect(tester.events().slice(-3)).toEqual([press.replace('+', '-'), '+a', '-a']));
    expect(await standing()).toBeUndefined();
  });
});

describe('stopping', () => {
  test('F9 works while we hold Shift and a button, and the stop outlives the agent', async () => {
    await agent.acquire();
    const { ending } = await startShiftDrag();
    await person.press('F9');
    expect(await ending).toEqual({ kind: 'stopped', message: 'Someone pressed F9.' });
    await nothingHeld();
    await agents.pop().close();
    agent = await startAgent();
    await agent.acquire();
    expect(await interruptionOf(agent.drive(type('a')))).toMatchObject({ kind: 'stopped' });
    expect(await agent.call('pauseState')).toEqual({});
  });

  test('F9 works with a menu open', async () => {
    const mousepad = await screen.launch(['mousepad', '--disable-server'], 'Mousepad');
    await agent.acquire();
    const openMenu = (hands) =>
      hands
        .key('F10', true)
        .then(() => hands.key('F10', false))
        .then(() => forever(hands));
    const ending = interruptionOf(agent.drive(openMenu));
    await until(async () => (await desktop.windows()).some(({ kind }) => kind === 'popup'));
    await person.press('F9');
    expect(await ending).toMatchObject({ kind: 'stopped' });
    await mousepad.close();
  });

  test('another key can be chosen, which works during a pause', async () => {
    await agent.acquire({ stopKey: 'F4' });
    await person.press('F9');
    expect(await until(standing)).toMatchObject({ kind: 'paused' });
    const waiting = agent.call('waitUntilClear', { lease });
    await person.press('F4');
    expect((await waiting).interruption).toMatchObject({ kind: 'stopped' });
  });

  test('another process can stop the run that is driving', async () => {
    const other = await startAgent();
    expect(await other.call('stop')).toEqual({ stopped: false });
    await agent.acquire();
    const { ending } = await startShiftDrag();
    expect(await other.call('stop')).toEqual({ stopped: true });
    expect(await ending).toMatchObject({ kind: 'stopped' });
    await nothingHeld();
  });
});

describe('policies', () => {
  test('observe sends nothing, and minds nobody', async () => {
    await agent.acquire({ policy: 'observe' });
    await person.press('q');
    await until(() => tester.events().includes('-q'));
    await expect(agent.drive(type('a'))).rejects.toBeInstanceOf(Refused);
    expect(await standing()).toBeUndefined();
    expect(tester.events()).toEqual(['+q', '-q']);
  });

  test('exclusive is refused while someone works, and starts once they have left', async () => {
    let x = 0;
    await person.move(theirs);
    const working = setInterval(() => void person.move({ x: ++x, y: 700 }), 20);
    const answer = await agent.acquire({ policy: 'exclusive' }).finally(() => clearInterval(working));
    expect(answer).toMatchObject({ status: 'refused' });
    await person.move(theirs);
    await until(async () => (await agent.acquire({ policy: 'exclusive' })).status === 'acquired');
  });

  test('partition lets their pointer be elsewhere, gives it back, and pauses at a key', async () => {
    await agent.acquire({ policy: 'partition', monitor: 'left' });
    await person.move({ x: 1100, y: 700 });
    await eventually(async () => {
      await agent.drive((hands) =>
        hands
          .move(ours)
          .then(() => hands.button('left', true))
          .then(() => hands.button('left', false)),
      );
      expect(await person.xdotool('getmouselocation')).toMatch(/^x:1100 y:700/);
    });
    await expect(agent.drive((hands) => hands.move(theirs))).rejects.toBeInstanceOf(Refused);
    await person.press('q');
    expect(await until(standing)).toMatchObject({ kind: 'paused' });
  });

  test('partition clicks its target though the person has taken the pointer away, but pauses a drag', async () => {
    await agent.acquire({ policy: 'partition', monitor: 'left' });
    await agent.drive(async (hands) => {
      await hands.move(ours);
      await person.move(theirs);
      await delay(300);
      await hands.button('left', true);
    });
    await eventually(() => expect(tester.events()).toEqual(['+button 1', '-button 1']));
    tester.forget();
    const { ending } = await startShiftDrag();
    await person.move({ x: 1000, y: 600 });
    expect(await ending).toMatchObject({ kind: 'paused' });
  });

  test('partition pauses when the focus goes to their monitor', async () => {
    await agent.acquire({ policy: 'partition', monitor: 'left' });
    const other = await openEventTester(screen, 'Theirs', '300x300+800+200');
    expect(await interruptionOf(agent.drive(type('a')))).toMatchObject({
      message: expect.stringMatching(/focus moved/),
    });
    expect(other.events()).toEqual([]);
    other.close();
  });
});

test('a run sees one monitor, and another process can switch it', async () => {
  await expect(agent.acquire({ monitor: 'top' })).rejects.toThrow(/no monitor "top"/);
  await agent.acquire({ monitor: 'right' });
  const window = await testerWindow();
  expect(await agent.view.windows()).not.toContainEqual(window);
  await expect(agent.drive((hands) => hands.ready(window))).rejects.toThrow(/not on monitor right/);
  await (await startAgent()).call('selectMonitor', { monitor: 'left' });
  await agent.drive((hands) => hands.ready(window, ours));
  expect(await agent.view.windows()).toContainEqual(window);
});

test('an obstacle is named, and waited out', async () => {
  let obstacle = { kind: 'locked', message: 'The screen is locked.' };
  agent = await startAgent((opened) => ({ ...opened, obstacle: async () => obstacle }));
  await agent.acquire();
  const window = await testerWindow();
  expect(await interruptionOf(agent.drive((hands) => hands.ready(window)))).toEqual({
    kind: 'obstacle',
    obstacle,
  });
  const waiting = agent.call('waitUntilClear', { lease });
  expect(await Promise.race([waiting, delay(200, 'waiting')])).toBe('waiting');
  obstacle = undefined;
  expect(await waiting).toEqual({ status: 'clear' });
});

async function acquireWithIndicator() {
  const showing = new Set();
  agent = await startAgent((opened) => ({
    ...opened,
    async showIndicator(buttons) {
      const indicator = await opened.showIndicator(buttons);
      showing.add(indicator);
      return {
        bounds: indicator.bounds,
        hide: () => indicator.hide().then(() => void showing.delete(indicator)),
      };
    },
  }));
  await agent.acquire();
  const [{ bounds }] = showing;
  return { showing, bounds };
}

test('the indicator shows only while driving, and makes way for our pointer', async () => {
  const { showing, bounds } = await acquireWithIndicator();
  await agent.drive(async (hands) => {
    await hands.move(centreOf(bounds));
    expect(showing.size).toBe(0);
  });
  await agent.drive(async () => expect(showing.size).toBe(1));
  await agent.call('release', { lease });
  expect(showing.size).toBe(0);
});

test('the indicator outlasts the move towards it, so that Stop can be clicked, and then goes', async () => {
  const { showing, bounds } = await acquireWithIndicator();
  const stopButton = { x: bounds.x + bounds.width - 20, y: centreOf(bounds).y };
  await person.move(stopButton);
  expect(await until(standing)).toMatchObject({ kind: 'paused' });
  await person.click(stopButton);
  await eventually(async () =>
    expect(await standing()).toEqual({ kind: 'stopped', message: 'Someone clicked Stop.' }),
  );
  await until(() => showing.size === 0);
});

test('the audit log has each input and capture, and nothing that was typed', async () => {
  const logs = join(folder, 'audit');
  agent = await startAgent((opened) => audited(opened, new AuditLog(logs, opened.id)));
  await agent.acquire();
  await agent.drive(async (hands) => {
    await hands.type('zebra', async () => {});
    for (const key of ['q', 'Control', 's']) await hands.key(key, true);
  });
  await agent.view.capture({ x: 0, y: 0, width: 8, height: 8 });
  const lines = readFileSync(join(logs, readdirSync(logs)[0]), 'utf8')
    .trim()
    .split('\n');
  const deeds = lines.slice(1).map((line) =>
    Object.values(JSON.parse(line.slice(65)))
      .slice(1)
      .join(' '),
  );
  expect(deeds).toEqual([
    'type',
    ...['Unidentified', 'Control', 's'].map((key) => `key ${key} true`),
    ...['s', 'Control', 'Unidentified'].map((key) => `key ${key} false`),
    'capture 0 0 8 8',
  ]);
});
