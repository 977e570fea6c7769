import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { SaxesParser } from 'saxes';
import { keepHistory, payloadsIn } from '../runs/histories.ts';
import { startOffice } from '../runs/office.ts';
import { until } from '../support/until.ts';
import { attemptsIn, linesOf, shell, writeIn } from './support.ts';

let office;
const path = (name: string) => join(office.reprise.folder, name);
const write = (name: string, content: unknown) => writeIn(office.reprise.folder, name, content);

beforeAll(async () => void (office = await startOffice()), 180_000);
afterAll(() => office?.stop(), 60_000);

async function evaluate(suite: { id: string }, ...options: string[]) {
  const { code, json } = await office.reprise.json(['eval', write(`${suite.id}.yaml`, suite), ...options]);
  if (json.error) throw new Error(json.error.message);
  return { code, ...json, attempts: attemptsIn(json.run_dir) };
}

function tagsIn(xml: string) {
  const tags = [];
  const parser = new SaxesParser();
  parser.on('opentag', ({ name, attributes }) => tags.push({ tag: name, ...attributes }));
  parser.write(xml).close();
  return tags;
}

test('resets, runs and verifies each case, and keeps failures of a task apart from those around it', async () => {
  const stale = write('data/stale.txt', 'left over');
  const elsewhere = write('elsewhere/kept.txt', 'not ours');
  symlinkSync(path('elsewhere'), path('data/link'));
  write('template.txt', 'blank');
  const entry = (reference: string) => ({ pack: 'entry', values: { reference, amount: 7 } });
  const files = { type: 'files', root: 'data' };
  const result = await evaluate({
    id: 'entries',
    target: 'sandbox',
    cases: [
      {
        id: 'good',
        ...entry('S-good'),
        reset: { ...files, must_not_exist: ['stale.txt'], restore: { 'form.txt': 'template.txt' } },
      },
      {
        id: 'refused',
        ...entry('S-refused'),
        reset: { type: 'command', ...shell('echo "no <database> \u001b" >&2; exit 3') },
      },
      {
        id: 'unproven',
        ...entry('S-unproven'),
        reset: { type: 'command', argv: ['true'], verify: ['false'] },
      },
      { id: 'linked', ...entry('S-linked'), reset: { ...files, must_not_exist: ['link/kept.txt'] } },
      {
        id: 'boastful',
        agent: shell(`echo '{"action": "click", "claim": "done"}'`),
        check: { argv: ['false'] },
      },
      { id: 'unchecked', agent: { argv: ['true'] }, repetitions: 2 },
      { id: 'slow', agent: { argv: ['sleep', '600'] }, timeout_seconds: 0.2 },
      { id: 'absent', agent: { argv: ['no-such-agent'] } },
    ],
  });

  expect(result.attempts.map(({ case_id, outcome, failure }) => [case_id, outcome, failure?.phase])).toEqual([
    ['good', 'verified', undefined],
    ['refused', 'reset_or_runner_failed', 'reset'],
    ['unproven', 'reset_or_runner_failed', 'reset'],
    ['linked', 'reset_or_runner_failed', 'reset'],
    ['boastful', 'silent_wrong', undefined],
    ['unchecked', 'completed_unverified', undefined],
    ['slow', 'failed_execution', undefined],
    ['absent', 'reset_or_runner_failed', 'run'],
    ['unchecked', 'completed_unverified', undefined],
  ]);
  expect(office.entriesOf('S-')).toEqual([['S-good', '7']]);
  expect([existsSync(stale), existsSync(elsewhere), linesOf(path('data/form.txt'))]).toEqual([
    false,
    true,
    ['blank'],
  ]);
  expect(result.attempts[0].reset).toMatchObject({
    verified: true,
    steps: [{ detail: expect.stringContaining(stale) }, { passed: true }],
  });
  expect(result).toMatchObject({ code: 1, total_attempts: 9, verified_rate: 1 / 5, completion_rate: 3 / 5 });
  expect(result.cases[1]).toMatchObject({ case_id: 'refused', verified_rate: null });
  expect(JSON.parse(readFileSync(result.summary_path, 'utf8'))).toMatchObject({
    counts: result.counts,
    status: 'finished',
  });
  const tags = tagsIn(readFileSync(result.junit_path, 'utf8'));
  expect(tags[0]).toMatchObject({ tag: 'testsuites', tests: '9', failures: '2', errors: '4' });
  expect(tags).toContainEqual(
    expect.objectContaining({ tag: 'error', message: expect.stringContaining('no <database>') }),
  );

  for (const [name, id] of [
    ['suite', result.evaluation_id],
    ['episode', `${result.evaluation_id}-e1`],
  ]) {
    const history = await office.temporal.workflow.getHandle(id).fetchHistory();
    expect(payloadsIn(history)).not.toMatch(/S-good|stale|reprise-\w{6}\//);
    keepHistory(name, history);
  }
}, 180_000);

test('runs episodes side by side, each in a fresh sandbox', async () => {
  mkdirSync(path('met'));
  // Neither ends until both have begun, and each fails if it finds what another left.
  const agent = shell(
    'test ! -e "$REPRISE_WORK/mark" && cat > "$REPRISE_WORK/mark" && touch "met/$DISPLAY" && until [ $(ls met | wc -l) -ge 2 ]; do sleep 0.02; done',
  );
  const check = { argv: ['grep', '-q', '"parameters":{"word":"007"}', '${work}/mark'] };
  const cases = [{ id: 'meet', agent, check, values: { word: '007' }, reset: 'sandbox', repetitions: 3 }];
  const { code, attempts } = await evaluate({ id: 'pool', cases }, '--sandboxes', '2');
  expect([code, attempts.map(({ outcome }) => outcome)]).toEqual([0, ['verified', 'verified', 'verified']]);
  expect(new Set(attempts.map(({ target }) => target)).size).toBe(2);
  expect(existsSync(join(office.reprise.home, 'sandboxes/eval-1/sandbox.json'))).toBe(false);
}, 180_000);

test('a nightly run reports a case that did worse than the night before', async () => {
  const flag = write('works', '');
  const cases = [{ id: 'flag', agent: { argv: ['true'] }, check: { argv: ['test', '-e', flag] } }];
  const file = write('nightly.yaml', { id: 'night', target: 'sandbox', cases });
  // At no time that could pass during the test.
  const { id } = await office.reprise.ok(['eval', file, '--nightly', '--cron', '0 0 31 2 *']);
  const schedule = office.temporal.schedule.getHandle(id);
  async function night(count: number) {
    await schedule.trigger('ALLOW_ALL');
    const { action } = await until(async () => (await schedule.describe()).info.recentActions[count - 1]);
    const { workflowId, firstExecutionRunId } = action.workflow;
    return office.temporal.workflow.getHandle(workflowId, firstExecutionRunId);
  }
  await (await night(1)).result();
  rmSync(flag);
  const second = await night(2);
  await expect(second.result()).rejects.toMatchObject({ cause: { cause: { type: 'Regression' } } });
  keepHistory('nightly-suite', await second.fetchHistory());
  const { schedules } = await office.reprise.ok(['schedules']);
  expect(schedules[0].last.result).toContain('Regression in flag: Verified fell from 100% to 0%.');
  expect(await office.reprise.ok(['schedules', '--remove', id])).toEqual({ schedules: [] });
}, 180_000);

test('a stop ends the agent and the suite, and the attempts that were left are not failures', async () => {
  const agent = shell('echo $$ > agent.pid; exec sleep 600');
  const suite = write('stopped.yaml', { id: 'stopped', cases: [{ id: 'wait', agent, repetitions: 2 }] });
  const started = office.start(['eval', suite]);
  const pid = Number(await until(() => linesOf(path('agent.pid'))[0], 'the agent', 120_000));
  await office.reprise.ok(['stop']);
  expect(await started.ended()).toMatchObject({
    code: 4,
    status: 'stopped',
    verified_rate: null,
    counts: { notRun: 2 },
  });
  await until(() => !existsSync(`/proc/${pid}`));
}, 180_000);

test('a case with no reset is scored on a sandbox that was not yet running', async () => {
  await office.reprise.ok(['sandbox', 'stop']);
  const cases = [{ id: 'cafe\u0301', agent: shell('true'), check: shell('true') }];
  expect(await evaluate({ id: 'cold', target: 'sandbox', cases })).toMatchObject({
    code: 0,
    verified_rate: 1,
  });
}, 120_000);
