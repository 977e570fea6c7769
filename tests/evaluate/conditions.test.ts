import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { addDraft, addTrace, confirm, readConfirmed } from '../../activities/library/revisions.ts';
import { FolderStore } from '../../activities/store/folder-store.ts';
import { getArtifact, putArtifact } from '../../activities/store/store.ts';
import { Narration } from '../../artifacts-schema/narration.ts';
import { Trace } from '../../artifacts-schema/trace.ts';
import { openHome } from '../../workers/home.ts';
import { plan as reply } from '../planning/desk.ts';
import { startOffice } from '../runs/office.ts';
import { startModelServer } from '../support/model-server.ts';
import { shell, writeIn } from './support.ts';

let office, server, store, taught, env;
const ok = (...args: string[]) => office.reprise.ok(args, { env });

/** What each piece of evidence says, and nothing else does. */
const marks = {
  recording: 'Type "DEMO-1"',
  steps: '${reference}',
  review: 'Reviewed wording',
  speech: 'Spoken words',
  advice1: 'First advice',
  advice2: 'Second advice',
  other: 'Another task',
};

async function adopt(pack: object, kind = 'compiled') {
  await addDraft(store, pack, kind);
  await confirm(store, pack.name);
}

async function adoptNarrated(name: string, narration: object) {
  const source = await putArtifact(store, Narration, {
    format: 'reprise.narration',
    version: 1,
    ...narration,
  });
  const interpretation = { instruction: 'Enter it', episodes: [], detours: [], uncertainties: [], calls: [] };
  await adopt({ ...taught, name, interpretation: { ...interpretation, narration: { source, claims: [] } } });
}

async function giveFeedback(reference: string, prefer: string) {
  const { runId } = await office.startRun(reference, [], 'full').ended();
  const rule = { kind: 'add', reason: 'Asked for.', scope: { kind: 'global' }, when: 'Always.', prefer };
  server.script({ json: { operations: [rule], summary: 'Take care.' } });
  await ok('feedback', runId, 'Take care.', '--model', 'openai/fast');
  await confirm(store, 'full');
}

// One pack's history holds every condition: compiled, reviewed, compiled with narration, and twice given feedback.
beforeAll(async () => {
  [office, server] = await Promise.all([startOffice(), startModelServer()]);
  env = { ...server.env, REPRISE_MODEL_PRICES: 'openai/fast=1,4', REPRISE_STRONG_MODEL: 'openai/strong' };
  store = new FolderStore(openHome(office.reprise.home).store);
  ({ pack: taught } = await readConfirmed(store, 'entry'));
  await addDraft(store, { ...taught, name: 'full' }, 'compiled');
  await adopt({ ...taught, name: 'full', instruction: marks.review }, 'edited');
  const segments = [{ text: marks.speech, during: { startMs: 500, endMs: 2000 } }];
  await adoptNarrated('full', {
    audio: { wav: await store.put(Buffer.from('sound')), offsetMs: 0 },
    corrected: segments,
  });
  await giveFeedback('PRACTICE', marks.advice1);
  await giveFeedback('HELD-1', marks.advice2);

  const shown = await getArtifact(store, Trace, taught.traces[0]);
  const trace = await putArtifact(store, Trace, { ...shown, instruction: marks.other, events: [] });
  await addTrace(store, 'other', trace);
  await adopt({ ...taught, name: 'other', traces: [trace] });
}, 300_000);
afterAll(() => Promise.all([office?.stop(), server?.stop()]), 60_000);

const mode = (id: string, runtime_mode = id, more = {}) => ({ id, runtime_mode, ...more });

function specOf(study_id: string, conditions: object[], task = {}): string {
  const values = { reference: 'HELD-1', amount: '7' };
  return writeIn(office.reprise.folder, `${study_id}.yaml`, {
    ...{ study_id, model: 'openai/fast', reasoning_effort: 'low', plan_horizon: 2, conditions },
    reset: { type: 'command', argv: ['true'] },
    check: { argv: ['false'] },
    tasks: [{ id: 'held', instruction: 'Enter HELD-1 for 7.', values, pack: 'full', ...task }],
  });
}

test('shows each condition its own evidence and nothing else, repair turns included', async () => {
  const conditions = [
    ...[
      mode('baseline'),
      mode('trace'),
      mode('auto_compiled', 'compiled'),
      mode('compiled'),
      mode('narrated_compiled'),
    ],
    ...[mode('feedback_r1', 'feedback'), mode('feedback_r2', 'feedback'), mode('mismatched_trace', 'trace')],
  ];
  const planned = await ok('study', 'plan', specOf('all', conditions), '--pack', 'mismatched_trace=other');
  expect(planned.gaps.filter(({ severity }) => severity !== 'note')).toMatchObject([
    { code: 'leakage', conditions: ['feedback_r2'] },
  ]);
  expect(planned.cost.capUsd).toBeGreaterThan(planned.cost.estimateUsd);
  expect(planned.cost.estimateUsd).toBeGreaterThan(0);

  server.reset();
  server.script(...conditions.flatMap(() => [{ text: 'No JSON.' }, reply('give-up')]));
  const report = await ok('study', 'run', 'all');
  const order = readFileSync(join(planned.out, 'episode-schedule.csv'), 'utf8').trim().split('\n').slice(1);
  const requestsOf = (id: string) => server.requests.filter((_, at) => order[at >> 1].split(',')[4] === id);
  const toldIn = ({ text }) =>
    Object.keys(marks)
      .filter((mark) => text.includes(marks[mark]))
      .join(' ');
  const expected = {
    baseline: '',
    trace: 'recording',
    auto_compiled: 'steps',
    compiled: 'steps review',
    narrated_compiled: 'steps speech',
    feedback_r1: 'steps speech advice1',
    feedback_r2: 'steps speech advice1 advice2',
    mismatched_trace: 'other',
  };
  for (const [id, told] of Object.entries(expected))
    expect([id, ...requestsOf(id).map(toldIn)]).toEqual([id, told, told]);
  for (const { text, images } of requestsOf('baseline'))
    expect([/DEMO-1|PRACTICE/.test(text), images.length]).toEqual([false, 1]);
  const policies = server.requests.map(({ body }) =>
    JSON.stringify([body.model, body.reasoning_effort, body.response_format, body.messages[0]]),
  );
  expect([server.requests.length, new Set(policies).size, server.requests[0].body.model]).toEqual([
    16,
    1,
    'fast',
  ]);

  expect(report.caveats.join(' ')).toMatch(/not findings.*Leakage: feedback_r2/);
  expect(report.conditions[0]).toMatchObject({
    halted: { rate: 1 },
    humanSeconds: 0,
    measures: { model_calls: { total: 2 } },
  });
  expect(report.learningCurve.map(({ revision, condition }) => `${revision} ${condition}`)).toEqual([
    '0 narrated_compiled',
    '1 feedback_r1',
    '2 feedback_r2',
  ]);
  const seconds = [report.conditions[1], ...report.learningCurve].map(({ humanSeconds }) => humanSeconds);
  expect([seconds[0] > 0, new Set(seconds.slice(1)).size, seconds]).toEqual([
    true,
    3,
    seconds.toSorted((a, b) => a - b),
  ]);
  expect(report.humanCosts).toContainEqual(expect.objectContaining({ activity: 'narration', seconds: 1.5 }));
}, 300_000);

test('runs the pack alone, with a model behind it, and an external agent that is given the recording', async () => {
  const agent = shell(`grep -q '"parameters":{"reference":"DEMO-1".*"inputs":.*"text":"D"'`);
  const conditions = [
    mode('model_free'),
    mode('hybrid'),
    mode('given', 'external', { agent, demonstration: true }),
    mode('not-given', 'external', { agent }),
  ];
  server.reset();
  const task = { pack: 'entry', values: { reference: 'RUN-1', amount: '7' } };
  const report = await ok('study', 'run', specOf('runners', conditions, task));
  expect(report.conditions.map(({ halted }) => halted.count)).toEqual([0, 0, 0, 1]);
  expect([office.entriesOf('RUN-').length, server.requests.length]).toEqual([2, 0]);
}, 300_000);

test('does not compare packs of different recordings, or take typed notes for narration', async () => {
  await adoptNarrated('typed', { corrected: [{ text: 'Typed afterwards' }] });
  const conditions = [
    mode('trace'),
    mode('compiled'),
    mode('narrated_compiled'),
    mode('mismatched_trace'),
    mode('feedback_r3', 'feedback'),
  ];
  const taskpacks = { compiled: 'other', narrated_compiled: 'typed', mismatched_trace: 'entry' };
  const spec = specOf('flawed', conditions, { taskpacks, values: { reference: 'DEMO-1', amount: '125' } });
  const { code, json } = await office.reprise.json(['study', 'plan', spec, '--strict', '--target', 'local'], {
    env,
  });
  expect([code, json.runnable]).toEqual([1, false]);
  expect(json.gaps.map((gap) => gap.code)).toEqual(
    expect.arrayContaining([
      'traces_differ',
      'narration_not_human',
      'mismatched_trace_is_same',
      'taskpack_missing',
      'leakage',
      'target_unfit',
    ]),
  );
});

test('runs an ablation of one task with no spec', async () => {
  const task = writeIn(office.reprise.folder, 'impossible.json', {
    instruction: 'Print the moon.',
    config: [
      { type: 'launch', parameters: { command: ['mousepad', '--disable-server'] } },
      { type: 'activate_window', parameters: { window_name: 'Mousepad' } },
    ],
    evaluator: { func: 'infeasible' },
  });
  server.reset();
  server.always(({ text }) => reply(text.includes(marks.recording) ? 'give-up' : 'done'));
  const options = [
    '--pack',
    'entry',
    '--model',
    'openai/fast',
    '--conditions',
    'baseline,trace',
    '--repetitions',
    '1',
  ];
  expect((await ok('study', 'quick', task, ...options)).conditions).toMatchObject([
    { id: 'baseline', silentWrong: { rate: 1 } },
    { id: 'trace', success: { rate: 1 }, halted: { rate: 0 } },
  ]);
}, 300_000);
