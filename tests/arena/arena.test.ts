import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { checkPng } from '../../activities/result-trees/plain-files.ts';
import { readResult } from '../../activities/result-trees/read-result.ts';
import { treeFindings } from '../../activities/result-trees/tree-findings.ts';
import { reachGuest } from '../../targets/client/arena/guest.ts';
import { ArenaMachine } from '../../targets/client/arena/machine.ts';
import { parseArena } from '../../targets/client/target.ts';
import { attemptsIn, linesOf, writeIn } from '../evaluate/support.ts';
import { clicking, plan } from '../planning/desk.ts';
import { startModelServer } from '../support/model-server.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { eventually, until } from '../support/until.ts';
import { familyTask, installedRunner, startBridge } from './runner.ts';
import { startVm } from './vm.ts';

const patienceMs = 240_000;
const noteTask = (variant: string) => familyTask('save-note', variant);
const valuesOf = (variant: string) => JSON.parse(readFileSync(noteTask(variant), 'utf8')).reprise.parameters;

const panel = readFileSync(join(import.meta.dirname, 'panel.py'), 'utf8');

let vm, model, reprise;
const there = (...args: string[]) => reprise.ok([...args, '--target', vm.target]);
const saved = (variant: string) =>
  readFileSync(vm.pathOf('Documents', valuesOf(variant).file), 'utf8').trimEnd();

beforeAll(async () => {
  [vm, model] = await Promise.all([startVm(), startModelServer()]);
  reprise = temporaryReprise(model.env);
  await there('record', 'save-note', '--task', noteTask('D0'), '--scripted');
  await reprise.ok(['compile', 'save-note']);
  await reprise.ok(['confirm', 'save-note']);
}, patienceMs);
afterAll(async () => {
  await reprise?.remove();
  await Promise.all([vm?.stop(), model?.stop()]);
}, 60_000);

describe('as a target', () => {
  let evaluation;

  test(
    'a reverted VM gets the agent again and passes a held-out task, and one that was not reverted is not scored',
    async () => {
      await vm.revert();
      const suite = { id: 'notes', repetitions: 2, cases: [{ id: 'note', task: noteTask('E1') }] };
      const path = writeIn(reprise.folder, 'notes.yaml', suite);
      ({ json: evaluation } = await reprise.json(['eval', path, '--target', vm.target]));
      expect(attemptsIn(evaluation.run_dir)).toMatchObject([
        { outcome: 'verified' },
        { failure: { phase: 'set-up', message: expect.stringContaining('passes before anything was done') } },
      ]);
      expect(saved('E1')).toBe(valuesOf('E1').note);
    },
    patienceMs,
  );

  test.each([
    ['osworld', 'run-1/pyautogui/screenshot/model-free'],
    ['waa', 'pyautogui/screenshot/model-free/0'],
  ])('the results export in the layout of %s, and read back the same', async (layout, firstRun) => {
    const folder = join(reprise.folder, layout);
    const command = ['arena', 'export', evaluation.evaluation_id, folder, '--layout', layout];
    expect(await reprise.ok(command)).toMatchObject({ scored: 1, unscored: 1, notRun: 0 });
    const { score, start, steps } = await readResult(join(folder, firstRun, 'save-note/save-note-E1'));
    expect([score, steps.at(-1).action]).toEqual([1, 'DONE']);
    for (const picture of [start, ...steps.map((step) => step.picture)]) await checkPng(picture);
    expect((await treeFindings([folder])).episodes).toMatchObject([
      { repetition: 1, verdict: 'passed', claim: 'done', actions: steps.length - 1, model_calls: 0 },
      { repetition: 2, verdict: 'infrastructure' },
    ]);
    expect(await reprise.json(command)).toMatchObject({
      code: 2,
      stdout: expect.stringContaining('not empty'),
    });
  });

  test('files and commands work as in a sandbox, and clearing ends only what a task launched', async () => {
    let looks = 0;
    const sight = { windows: async () => [{ kind: 'main', id: String(looks++) }] };
    const machine = new ArenaMachine(await reachGuest(parseArena(vm.target)), sight);
    const [path, bytes] = ['~/Documents/新 folder/a&b=c.bin', Buffer.from([0, 13, 10, 255])];
    await machine.putFile(path, bytes);
    expect(await machine.getFile(path)).toEqual(bytes);
    expect(await machine.getFile('~/absent')).toBeUndefined();
    expect(await machine.run({ command: ['no-such-program'] })).toMatchObject({ code: 127 });
    expect(await machine.run({ command: 'echo $HOME; exit 3', shell: true })).toMatchObject({
      code: 3,
      stdout: '/home/user\n',
    });

    await machine.launch({ command: 'echo $$ > pid; exec sleep 600', shell: true });
    const pid = await until(() => Number(readFileSync(vm.pathOf('pid'), 'utf8')));
    const agents = async () => (await reprise.ok(['status'])).desktops.map(({ agentPid }) => agentPid);
    const before = await agents();
    await machine.clear();
    const alive = vm.processes().map((process) => process.pid);
    expect(alive).not.toContain(pid);
    expect(alive).toEqual(expect.arrayContaining(before));
  });

  test('an agent that is killed is noticed and replaced, and leaves no letters behind', async () => {
    const mailboxes = () => readdirSync(vm.pathOf('.cache/reprise/mail'));
    const agentPid = async () => (await reprise.ok(['status'])).desktops[0].agentPid;
    process.kill(await agentPid(), 'SIGKILL');
    await eventually(async () => expect([await agentPid(), mailboxes()]).toEqual([undefined, []]));
    expect(await there('monitors')).toMatchObject({ monitors: [{ bounds: { width: 1280 } }] });
  });

  test('a server of another kind is refused by name', async () => {
    const { code, stdout } = await reprise.json(['windows', '--target', model.url.replace('http', 'arena')]);
    expect([code, stdout]).toEqual([
      2,
      expect.stringContaining('is not the server of a Linux or Windows arena'),
    ]);
  });
});

describe('on a desktop with only a panel', () => {
  const windows = async () => (await there('windows')).windows;
  const launching = clicking('push button "Editor"', 'opens-dialog', 'look');

  beforeAll(async () => {
    await vm.revert([]);
    const { server } = await reachGuest(parseArena(vm.target));
    await server.post('/setup/launch', { command: ['python3', '-c', panel] });
    await until(
      async () => (await reprise.json(['windows', '--target', vm.target])).json.windows?.length === 1,
    );
  }, patienceMs);
  afterAll(() => (model.reset(), vm.revert([])));

  test(
    'a run with no pack may use the panel, and its commit still waits',
    async () => {
      model.script(launching);
      const { reason } = await there(
        'do',
        'Open the editor',
        '--no-pack',
        '--rehearse',
        '--model',
        'openai/fast',
      );
      expect(reason).toMatch(/before a planned commit: Click the push button "Editor"/);
      expect(await windows()).toMatchObject([{ kind: 'shell' }]);
    },
    patienceMs,
  );

  test(
    'a model that plans every step starts a program from it, and uses what is in no window',
    async () => {
      async function closingByTitleBar() {
        const { frame, bounds } = (await windows()).find(({ kind }) => kind === 'main');
        const at = { x: frame.x + frame.width - 10, y: Math.round((frame.y + bounds.y) / 2) };
        return plan('look', { kind: 'click', at, expect: 'closes', commits: false });
      }
      model.reset();
      model.script(launching, closingByTitleBar, plan('done'));
      const suite = writeIn(reprise.folder, 'bare.yaml', {
        id: 'bare',
        cases: [{ id: 'bare', task: 'bare.json' }],
      });
      writeIn(reprise.folder, 'bare.json', {
        instruction: 'Open the editor and close it.',
        config: [],
        evaluator: {
          func: 'exact_match',
          result: { type: 'vm_command_line', command: 'flock -w 30 log cat log', shell: true },
          expected: { type: 'rule', rules: { expected: 'closed\n' } },
        },
      });
      const { run_dir } = await there('eval', suite, '--model', 'openai/fast');
      expect(attemptsIn(run_dir)).toMatchObject([{ outcome: 'verified' }]);
      expect(model.requests[1].text).toMatch(/Window 2 from the top: ".*Mousepad"/);
    },
    patienceMs,
  );
});

describe('through the bridge', () => {
  let stopBridge, osworld, waa, withoutBridge;
  const addressFile = () => join(reprise.home, 'bridge.json');
  const asked = (instruction: string) => writeIn(reprise.folder, 'os/asked.json', { instruction });
  const rowOf = (results: string, task = 'os/asked') =>
    JSON.parse(linesOf(join(results, task, 'traj.jsonl'))[0]);

  function post(body: unknown, options = {}) {
    const { url, token } = JSON.parse(readFileSync(addressFile(), 'utf8'));
    const headers = { authorization: `Bearer ${token}` };
    return fetch(`${url}/tasks`, { method: 'POST', body: JSON.stringify(body), headers, ...options });
  }

  beforeAll(async () => {
    [osworld, waa] = await Promise.all([
      installedRunner(reprise, 'osworld'),
      installedRunner(reprise, 'waa'),
    ]);
    withoutBridge = await osworld.run(vm.port, noteTask('E2')).catch(String);
    stopBridge = await startBridge(reprise, '--packs', '--model', 'openai/fast');
  }, patienceMs);
  afterAll(() => stopBridge?.());

  test('a runner that finds no bridge says how to start one', () => {
    expect(withoutBridge).toContain('Start one with "reprise arena bridge"');
  });

  test(
    "OSWorld's agent has a taught task done with no model, and its tree says what that took",
    async () => {
      await there('tasks', 'set-up', noteTask('E2'));
      const results = await osworld.run(vm.port, noteTask('E2'));
      expect(saved('E2')).toBe(valuesOf('E2').note);
      expect(rowOf(results, 'save-note/save-note-E2').action).toBe('DONE');
      expect((await treeFindings([results])).episodes).toMatchObject([
        { claim: 'done', actions: 4, model_calls: 0 },
      ]);
      expect(model.requests).toEqual([]);
    },
    patienceMs,
  );

  test(
    "the Arena's agent says FAIL only when the model gives up, and an outage leaves no score",
    async () => {
      model.script(plan('give-up'));
      expect(rowOf(await waa.run(vm.port, asked('Make the moon 更大.'))).action).toBe('FAIL');
      expect(model.requests[0].text).toContain('Make the moon 更大.');

      model.reset();
      model.always(plan('look', { kind: 'key', key: 'End', expect: 'nothing', commits: false }));
      const spent = await waa.run(vm.port, asked('Keep going.'));
      expect(rowOf(spent).action).toBe('DONE');
      expect((await treeFindings([spent])).episodes).toMatchObject([{ claim: 'halted' }]);
      expect(model.requests.length).toBeLessThanOrEqual(3);

      model.always({ status: 401, body: { error: { message: 'The key has expired.' } } });
      const lost = await waa.run(vm.port, asked('Anything.'));
      expect(rowOf(lost).Error).toContain('502');
      expect(existsSync(join(lost, 'os/asked/result.txt'))).toBe(false);
    },
    patienceMs,
  );

  test('a runner that hangs up has its task stopped', async () => {
    model.reset();
    model.always({ fault: 'stall', text: '{' });
    const hangUp = new AbortController();
    const answer = post({ instruction: 'Think.', target: vm.target, maxSteps: 3 }, { signal: hangUp.signal });
    await until(() => model.requests.length > 0);
    hangUp.abort();
    await expect(answer).rejects.toThrow('abort');
    await eventually(async () => expect((await reprise.ok(['runs'])).runs[0].outcome).toBe('canceled'));
  });

  test('it wants its token, a sound request and an arena, and keeps the token private', async () => {
    model.reset();
    const task = { instruction: 'Anything.', target: vm.target, maxSteps: 3 };
    const answers = await Promise.all([
      post(task, { headers: {} }),
      post(task, { headers: { authorization: 'Bearer wrong' } }),
      post({ ...task, maxSteps: 0 }),
      post({ ...task, target: 'sandbox' }),
      post({ ...task, instruction: ' ' }),
    ]);
    expect(answers.map(({ status }) => status)).toEqual([401, 401, 400, 422, 422]);
    expect(model.requests).toEqual([]);
    expect(statSync(addressFile()).mode & 0o777).toBe(0o600);
    expect((await reprise.run(['arena', 'bridge', '--packs'])).stderr).toContain('has a bridge already');
  });

  test("the installer replaces its own files, and no one else's", async () => {
    await reprise.ok(['arena', 'install', osworld.folder]);
    writeFileSync(join(osworld.folder, 'run_reprise.py'), 'mine');
    expect((await reprise.run(['arena', 'install', osworld.folder])).code).toBe(2);
    expect(readFileSync(join(osworld.folder, 'run_reprise.py'), 'utf8')).toBe('mine');
  });
});

test(
  'a VM that is off is named, with the remedy',
  async () => {
    await vm.powerOff();
    await eventually(async () => {
      const { code, stdout } = await reprise.json(['windows', '--target', vm.target]);
      expect([code, stdout]).toEqual([2, expect.stringContaining('Start its VM')]);
    });
  },
  patienceMs,
);
