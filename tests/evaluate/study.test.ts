import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import Papa from 'papaparse';
import { pathWithTools } from '../../workers/installation.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { until } from '../support/until.ts';
import { linesOf, shell, writeIn } from './support.ts';

const reprise = temporaryReprise();
const path = (name: string) => join(reprise.folder, name);
const write = (name: string, content: unknown) => writeIn(reprise.folder, name, content);
const rowsOf = (file: string) => Papa.parse(readFileSync(file, 'utf8').trim(), { header: true }).data;
const patience = 120_000;

beforeAll(() => reprise.ok(['up']), patience);
afterAll(() => reprise.remove(), patience);

const external = (id: string, agent: object) => ({ id, runtime_mode: 'external', agent });
const studyOf = (study_id: string, more: object) => ({
  ...{ study_id, reset: { type: 'command', argv: ['true'] }, check: { argv: ['true'] } },
  ...{ conditions: [external('only', { argv: ['true'] })], tasks: [{ id: 'one' }], ...more },
});
const plan = (study: { study_id: string }, ...options: string[]) =>
  reprise.ok(['study', 'plan', write(`${study.study_id}.yaml`, study), ...options]);
const stateOf = async (id: string) =>
  (await reprise.ok(['study', 'list'])).studies.find((study) => study.id === id);
const reaches = (id: string, status: string) =>
  until(async () => ((state) => state.status === status && state)(await stateOf(id)), status, patience);
const inShell = (line: string) =>
  execFileSync('sh', ['-c', line], { env: { ...reprise.env, PATH: pathWithTools() }, encoding: 'utf8' });

test('starts from Temporal, pauses there, outlives a kill, and counts each episode once', async () => {
  write(
    'agent.sh',
    'echo "$1 $REPRISE_PARAM_n" >> started\nwhile test -e hold; do sleep 0.02; done\necho $1 > did',
  );
  const { id, command, out, ready, manifest } = await plan(
    studyOf('durable', {
      conditions: ['idle', 'busy'].map((name) => external(name, { argv: ['sh', 'agent.sh', name] })),
      reset: { type: 'command', argv: ['rm', '-f', 'did'] },
      check: { argv: ['grep', '-q', 'busy', 'did'] },
      tasks: [1, 2].map((n) => ({ id: `task-${n}`, values: { n } })),
    }),
    '--strict',
  );
  const temporal = (words: string) =>
    inShell(`temporal workflow ${words} -w ${id} ${/--address \S+/.exec(command)?.[0]}`);
  const started = (count: number) =>
    until(() => linesOf(path('started')).length === count, 'an agent', patience);
  expect([ready, (await reprise.ok(['study', 'report', 'durable'])).conditions[0].success.rate]).toEqual([
    true,
    null,
  ]);

  expect((await reprise.ok(['study', 'plan', 'durable.yaml'])).id).toBe(id);

  write('hold', '');
  inShell(command);
  await started(1);
  temporal('signal --name pause');
  rmSync(path('hold'));
  expect((await reaches(id, 'paused')).counts.notRun).toBe(3);

  const script = readFileSync(path('agent.sh'));
  appendFileSync(path('agent.sh'), '\n# changed');
  temporal('signal --name resume');
  await until(
    async () => (await stateOf(id)).note?.includes('agent.sh has changed'),
    'the hash check',
    patience,
  );
  expect((await reaches(id, 'paused')).counts.notRun).toBe(3);
  expect((await reprise.run(['study', 'run', 'durable'])).stderr).toContain('agent.sh has changed');
  writeFileSync(path('agent.sh'), script);

  write('hold', '');
  temporal('signal --name resume');
  await started(2);
  process.kill((await reprise.ok(['status'])).workerPid, 'SIGKILL');
  await started(3);
  rmSync(path('hold'));
  temporal('result');

  const scheduled = rowsOf(join(out, 'episode-schedule.csv')).map(
    ({ condition, task }) => `${condition} ${task.at(-1)}`,
  );
  expect(linesOf(path('started'))).toEqual(scheduled.toSpliced(1, 0, scheduled[1]));
  expect(rowsOf(join(out, 'episodes.csv')).map(({ redone }) => redone)).toEqual(['0', '1', '0', '0']);
  const report = await reprise.ok(['study', 'run', out]);
  expect(report).toMatchObject({
    ...{ manifest, status: 'finished', counts: { scheduled: 4, passed: 2, failed: 2 } },
    contrasts: [{ condition: 'busy', success: { estimate: 1, clusters: 2 } }],
  });
  expect(linesOf(path('started'))).toHaveLength(5);
  expect(temporal('show --output json')).not.toContain(reprise.folder);
}, 300_000);

test('stops at its cap, goes on under a higher one, and makes lost episodes again only when told to', async () => {
  const agent = shell(`echo '{"costUsd": 1}'`);
  const reset = { type: 'command', ...shell('test -e mended || { touch mended; exit 1; }') };
  await plan(
    studyOf('dear', { conditions: [external('paid', agent)], reset, repetitions: 4, max_cost_usd: 2.5 }),
  );
  const run = async (...options: string[]) => {
    const { code, json } = await reprise.json(['study', 'run', 'dear', ...options]);
    return [code, json.status, json.spentUsd, json.counts.infrastructure, json.conditions[0].success.rate];
  };
  expect(await run()).toEqual([1, 'capped', 2, 1, null]);
  expect(await run('--max-cost', '9')).toEqual([1, 'finished', 3, 1, 0.75]);
  expect(await run('--redo-lost')).toEqual([0, 'finished', 4, 0, 1]);
}, 300_000);

test('freezes the commit and the diff of the repository that holds the spec', async () => {
  const spec = write('repository/study.yaml', studyOf('tracked', {}));
  const git = `git -C '${path('repository')}' -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false`;
  const commit = inShell(
    `${git} init -q && ${git} add . && ${git} commit -qm Plan && ${git} rev-parse HEAD`,
  ).trim();
  appendFileSync(spec, 'seed: 99\n');
  const { out } = await reprise.ok(['study', 'plan', spec]);
  expect(JSON.parse(readFileSync(join(out, 'study-manifest.json'), 'utf8')).git.study).toMatchObject({
    commit,
    dirty: true,
  });
  expect(linesOf(join(out, 'study.diff'))).toContain('+seed: 99');
});

test.each([
  ['runtime_mode: trase', 4, 'conditions.0.runtime_mode'],
  ['runtime_mode: trace\n    include_task_tags: [typo]', 5, 'no task has one of these tags'],
  ['runtime_mode: baseline\nbaseline: other', 5, 'there is no condition "other"'],
  ['runtime_mode: baseline\nmodel: nameless', 5, 'does not name a model'],
  ['runtime_mode: trace\n  - { id: b, runtime_mode: baseline }\nrepetitions: 1e9', 6, 'repetitions'],
])('refuses a spec with its file, line and cause: %s', async (lines, line, cause) => {
  const spec = write(
    'bad.yaml',
    `study_id: bad\nconditions:\n  - id: a\n    ${lines}\ntasks: [{ id: one }]\n`,
  );
  const { code, stderr } = await reprise.run(['study', 'plan', spec]);
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(new RegExp(`bad.yaml.*line ${line}: .*${cause}`, 's')),
  ]);
});

// TRACE2TASK names its folder integrations/windows_agent_arena, which is not ours to include.
const stage1 = join(process.env.TRACE2TASK ?? '', 'studies/stage1.yaml');

(existsSync(stage1) ? describe : describe.skip)("Trace2Task's first stage", () => {
  test('plans 369 episodes, and is not ready', async () => {
    const { code, json } = await reprise.json(['study', 'plan', stage1, '--strict']);
    expect([code, json.episodes, json.ready, json.command]).toEqual([1, 369, false, undefined]);
    expect(rowsOf(join(json.out, 'episode-schedule.csv'))).toHaveLength(369);
    expect((await reprise.run(['study', 'run', json.name])).stderr).toContain('has blockers');
  });
});
