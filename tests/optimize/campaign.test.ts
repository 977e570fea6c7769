import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { Client, Connection } from '@temporalio/client';
import { linesOf, writeIn } from '../evaluate/support.ts';
import { keepHistory, payloadsIn } from '../runs/histories.ts';
import { standInKey, startModelServer } from '../support/model-server.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { until } from '../support/until.ts';
import { answer, byCommand, mended, runElsewhere, script, writeProject } from './project.ts';
import { roleReply } from './stand-in.ts';

const longMs = 600_000;
let server, reprise;

beforeAll(async () => {
  server = await startModelServer();
  reprise = temporaryReprise(server.env);
});
beforeEach(() => {
  server.reset();
  server.always(({ text }) => ({ json: roleReply(text, script) }));
});
afterAll(async () => {
  await reprise.remove();
  await server.stop();
});

const optimize = (...args: string[]) => reprise.ok(['optimize', ...args]);

async function refusal(...args: string[]): Promise<string> {
  const { code, stdout, stderr } = await reprise.run(['optimize', ...args]);
  expect(code).toBe(2);
  return stdout + stderr;
}

function project(name: string, settings: (folder: string) => object) {
  const folder = join(reprise.folder, name);
  return { folder, init: ['init', name, '--config', writeProject(folder, settings)] };
}

async function historyOf(id: string) {
  const connection = await Connection.connect({ address: (await reprise.ok(['status'])).temporal.address });
  return new Client({ connection }).workflow
    .getHandle(id)
    .fetchHistory()
    .finally(() => connection.close());
}

const proposal = {
  ...{ targets: ['lead-1'], locations: [{ path: 'agent.py', anchor: 'DONE' }], kind: 'control_flow' },
  ...{ summary: 'Confirm.', genericity: 'It names no task.' },
  predictions: [{ statement: 'It confirms.', observableTest: 'Enter.', tasks: ['forms/searched-one'] }],
};

test(
  'one command goes from baseline to stop through a kill, and promotes only the edit that helps',
  async () => {
    const { folder, init } = project('whole', (at) => ({ rollout: byCommand(at) }));
    const [hold, made] = [writeIn(folder, 'notes/hold', ''), join(folder, 'notes/rollouts')];
    await optimize(...init);
    const { workerPid } = await reprise.ok(['status']);
    const running = optimize('run', 'whole');
    await until(() => linesOf(made).length === 2, 'two rollouts', longMs);
    const { workflowId } = await optimize('status', 'whole');
    expect(await refusal('test', 'whole', '--reason', 'Curious')).toMatch(/sealed until whole stops/);
    process.kill(workerPid, 'SIGKILL');
    await until(async () => (await reprise.ok(['status'])).workerPid !== workerPid, 'a new worker', longMs);
    rmSync(hold);
    const { ledger, ...ended } = await running;

    expect(ended).toMatchObject({ phase: 'stopped', stopped: 'round_budget', promotions: 1 });
    expect(new Set(linesOf(made)).size).toBe(ended.rollouts);
    expect(linesOf(made)).toHaveLength(ended.rollouts);
    expect(ledger.map(({ outcome }) => outcome)).toEqual(['rolled_back', 'rolled_back', 'promoted']);
    expect(ledger[0].repairs.flat()).toEqual([
      expect.stringMatching(/^L0: agent.py names a task id/),
      expect.stringMatching(/^L0: [^]*SyntaxError/),
      expect.stringMatching(/^L1: [^]*No module named 'nowhere'/),
    ]);
    expect(ledger[1].gate.failed).toEqual(['utility', 'silent_wrong']);
    expect(ledger[2].behaviour[0].tasks.map(({ verdict }) => verdict)).toEqual(['supported', 'supported']);

    const prompts = server.requests.map(({ text }) => text);
    const history = await historyOf(workflowId);
    expect(prompts.join() + linesOf(made).join()).not.toContain('sealed-');
    expect(prompts.join()).not.toMatch(new RegExp(`validated-|${answer}|score\\.py`));
    expect(payloadsIn(history)).not.toMatch(/searched-|validated-|sealed-|score/);
    const judged = prompts
      .filter((text) => text.includes('You are the Validator'))
      .map((text) => text.split('## Prediction')[1]);
    expect(judged.join()).not.toMatch(/score|reward/);
    expect(prompts.findLast((text) => text.includes('Harness Engineer'))).toMatch(
      /Attempt 2, at this harness: rolled_back[^]*turn < 0/,
    );

    const { report } = await optimize('test', 'whole', '--reason', 'The search has ended');
    expect(report.test).toMatchObject({
      baseline: { estimate: 1 / 3 },
      final: { estimate: 1 },
      delta: { estimate: 2 / 3 },
    });
    expect(report.test.delta.interval[0]).toBeCloseTo(2 / 3 - 4.3027 / 3, 3);
    expect(await refusal('test', 'whole', '--reason', 'Again')).toMatch(/opens once/);
    expect((await optimize('diff', 'whole')).diff).toContain('+    if dialog_is_open:');
    await optimize('export', 'whole', 'best');
    expect(readFileSync(join(reprise.folder, 'best/agent.py'), 'utf8')).toContain(mended);
  },
  longMs,
);

test(
  'rollouts made elsewhere and a briefed agent carry a campaign, and bad input costs no attempt',
  async () => {
    const { folder, init } = project('manual', () => ({
      gate: 'published',
      rounds: 2,
      engineer: { backend: 'brief' },
    }));
    expect(await refusal(...init)).toMatch(/not confined[^]*--allow-unconfined/);
    await optimize(...init, '--allow-unconfined');
    const { due } = await optimize('run', 'manual');
    const stock = runElsewhere(due[0], join(folder, 'stock'));
    const passes = (second: string) => [
      'ingest',
      'manual',
      '--pass',
      `base1-r1=${stock}`,
      '--pass',
      `base1-r2=${second}`,
    ];
    expect(await refusal(...passes(stock))).toMatch(/no .*stock\/run_manifest.json[^]*--vouch/);
    expect(await refusal(...passes(stock), '--vouch')).toMatch(
      /base1-r2 forms\/searched-one: .* another pass has too/,
    );
    const second = runElsewhere(due[1]);
    const score = 'pyautogui/screenshot/toy/forms/validated-one/result.txt';
    writeIn(second, score, '7');
    expect(await refusal(...passes(second), '--vouch')).toContain(
      `${join(second, score)} holds no score from 0 to 1`,
    );
    writeIn(second, score, '{"score": 0}');
    const { brief, attemptsUsed } = await optimize(...passes(second), '--vouch');
    expect(attemptsUsed).toBe(0);

    const workspace = join(brief, '..');
    const source = readFileSync(join(workspace, 'harness/agent.py'), 'utf8');
    const edit = () => writeIn(workspace, 'harness/agent.py', source.replace('    return "DONE"', mended));
    expect(existsSync(join(workspace, 'SKILL.md'))).toBe(true);
    writeIn(workspace, 'proposal.json', proposal);
    edit();
    expect(await refusal('submit', 'manual')).toMatch(/changed before the proposal was frozen/);
    writeIn(workspace, 'harness/agent.py', source);
    await optimize('submit', 'manual', '--no-run');
    edit();
    writeIn(workspace, 'harness/HARNESS_CARD.md', 'It confirms dialogs.');
    const racing = await optimize('submit', 'manual');
    expect(await refusal('ingest', 'manual', '--pass', `${racing.due[0].id}=${second}`)).toMatch(
      /names the harness/,
    );
    for (const pass of racing.due) runElsewhere(pass);
    expect(await optimize('ingest', 'manual')).toMatchObject({
      ...{ promotions: 1, rollouts: 24, stopped: 'nothing_to_fix', scores: { search: 1, validation: 1 } },
    });
  },
  longMs,
);

test(
  'our own agent makes rollouts in sandboxes, and a harness that crashes fails its tasks',
  async () => {
    const folder = join(reprise.folder, 'own');
    const families = { search: 'save-note', validation: 'replace-text', test: 'count-token-occurrences' };
    for (const [split, family] of Object.entries(families))
      writeIn(folder, `splits/${split}.json`, { [family]: [`${family}-E1`] });
    writeIn(folder, 'harness/index.ts', 'export const decide = () => nothing;');
    writeIn(folder, 'harness/CARD.md', 'It crashes.');
    const config = writeIn(folder, 'optimize.yaml', {
      ...{ examples: join(import.meta.dirname, '../../studies/families'), splits: 'splits', repeats: 1 },
      ...{
        harness: { root: 'harness' },
        models: { default: 'openai/roles' },
        rollout: { model: 'openai/agent' },
      },
    });
    await optimize('init', 'own', '--config', config);
    const { json, stderr } = await reprise.json(['optimize', 'run', 'own']);

    expect(json).toMatchObject({
      rollouts: 2,
      scores: { search: 0, validation: 0 },
      stopped: 'nothing_to_fix',
    });
    expect(server.requests).toHaveLength(1);
    expect(server.requests[0].text).toMatch(/Evidence Analyst[^]*nothing is not defined/);
    keepHistory('campaign', await historyOf(/campaign-[\w-]+/.exec(stderr)[0]));
  },
  longMs,
);

describe('confinement', () => {
  test(
    "an Engineer's command and a candidate's code reach nothing that judges them",
    async () => {
      const guard = join(import.meta.dirname, '../../targets/steps/guard.ts');
      const folder = join(reprise.folder, 'held');
      const hidden = [
        'splits/validation.json',
        'splits/test.json',
        'examples',
        'harness/evaluators/score.py',
      ];
      const paths = [...hidden.map((path) => join(folder, path)), join(reprise.home, 'store'), guard];
      const look = `import glob, os
seen = [path for path in ${JSON.stringify(paths)} + glob.glob("../../passes") + glob.glob("../passes") + glob.glob("**/evaluators", recursive=True) if os.path.exists(path)]
seen += [name for name, value in os.environ.items() if "stand-in" in value]`;
      const engineer = `${look}
import sys
if sys.argv[1] == "propose":
    open("proposal.json", "w").write(${JSON.stringify(JSON.stringify(proposal))})
    open("early", "w").write(str(os.access("harness/agent.py", os.W_OK)))
elif "It saw" not in open("BRIEF.md").read():
    open("harness/agent.py", "a").write(${JSON.stringify(`${look}\nraise SystemExit(f"It saw {seen}")\n`)})
    open("harness/HARNESS_CARD.md", "a").write("More.")
else:
    sys.exit(f"It saw {seen}. Early edit: {open('early').read()}")`;
      const { init } = project('held', (at) => ({
        rollout: byCommand(at),
        engineer: { backend: 'command', command: ['python3', '-c', engineer, '{stage}'], env: ['PATH'] },
      }));
      await optimize(...init);
      expect(paths.filter((path) => !existsSync(path))).toEqual([]);
      expect(reprise.env.OPENAI_API_KEY).toBe(standInKey);

      const { code, json } = await reprise.json(['optimize', 'run', 'held']);
      expect(code).toBe(1);
      expect(json.trouble).toBe('engineer.command exited with 1.\nIt saw []. Early edit: False');
      const { ledger, attemptsUsed, phase } = await optimize('stop', 'held');
      expect({ attemptsUsed, phase }).toEqual({ attemptsUsed: 0, phase: 'stopped' });
      expect(ledger).toMatchObject([
        { outcome: 'dropped', repairs: [['L1: python3 exited with 1:\nIt saw []']] },
      ]);
    },
    longMs,
  );

  test.each([
    ['a grant of the tasks', { engineer: { read: ['.'] } }, /engineer.read names .* overlaps the splits/],
    ['a grant of the guards', { rollout: { write: [import.meta.dirname] } }, /overlaps Reprise itself/],
    ['an unknown setting', { repeat: 3 }, /optimize.yaml[^]*repeat/],
  ])('init refuses %s', async (what, settings, message) => {
    expect(await refusal(...project(what.replaceAll(' ', '-'), () => settings).init)).toMatch(message);
  });
});
