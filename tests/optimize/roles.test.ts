import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import sharp from 'sharp';
import { categoryOf } from '../../activities/optimize/evidence/categories.ts';
import { keyframesOf, RunEvidence, stallsIn } from '../../activities/optimize/evidence/run-evidence.ts';
import { cluster, queueOf } from '../../activities/optimize/roles/clusterer.ts';
import { checked } from '../../activities/optimize/roles/findings.ts';
import { isBorneOut, validate } from '../../activities/optimize/roles/validator.ts';
import { FolderStore } from '../../activities/store/folder-store.ts';
import { putArtifact } from '../../activities/store/store.ts';
import { Category, StepOutcome } from '../../artifacts-schema/optimize/findings.ts';
import { ActionKind, Trajectory } from '../../artifacts-schema/optimize/rollout.ts';
import { roleReply } from './stand-in.ts';

const folder = mkdtempSync(join(tmpdir(), 'reprise-'));
const store = new FolderStore(folder);
afterAll(() => rmSync(folder, { recursive: true }));

const card = {
  task: 'forms/one',
  family: 'one',
  instruction: 'Save it.',
  apps: [],
  setup: [],
  feasible: true,
};

async function frame(box = '') {
  const svg = `<svg width="1280" height="720"><rect width="1280" height="720" fill="white"/>${box}</svg>`;
  return store.put(await sharp(Buffer.from(svg)).png().toBuffer());
}

async function runOf(...steps: [action: string, box?: string][]) {
  const stepOf = async ([action, box]: (typeof steps)[number]) => ({
    ...{ action, kind: 'click', point: { x: 100, y: 100 }, said: '', notes: '', frame: await frame(box) },
  });
  const trajectory = {
    format: 'reprise.campaign-trajectory',
    version: 1,
    frame: await frame(),
    steps: await Promise.all(steps.map(stepOf)),
  };
  return RunEvidence.of(store, {
    task: card.task,
    trajectory: await putArtifact(store, Trajectory, trajectory),
  });
}

const [small, half] = ['<rect x="50" y="50" width="110" height="110"/>', '<rect width="640" height="720"/>'];

test('evidence measures changes, finds stalls and jumps, and rings the next click', async () => {
  const run = await runOf(
    ['tick', small],
    ['a', small],
    ['b', small],
    ['c', small],
    ['open', half],
    ['d', half],
  );
  expect(run.steps[0].screen).toBeLessThan(0.02);
  expect(run.steps[0].local).toBeCloseTo(110 ** 2 / (480 * 320), 1);
  expect(stallsIn(run.steps)).toEqual([2]);
  expect(keyframesOf(run.steps, 0)).toEqual([0, 2, 5, 6]);
  const [, { image }] = await run.frame('Run 1', 0);
  const ring = await sharp(image)
    .extract({ left: 120, top: 100, width: 1, height: 1 })
    .removeAlpha()
    .raw()
    .toBuffer();
  expect([...ring]).toEqual([255, 0, 0]);
});

test('code derives each of the 17 categories', () => {
  const derived = ActionKind.options.flatMap((action) =>
    StepOutcome.options.flatMap((outcome) =>
      [true, false].map((feasible) => categoryOf(action, outcome, feasible)),
    ),
  );
  expect(new Set(derived)).toEqual(new Set(Category.options));
  expect(Category.options).toHaveLength(17);
  expect(categoryOf('fail', 'error_reported', true)).toBe('TERMINATION_WITHHELD');
  expect(categoryOf('done', 'no_change', false)).toBe('INFEASIBILITY_MISSED');
});

describe('a finding', () => {
  const written = {
    ...{ run: 1, decisiveStep: 1, outcome: 'unintended_dialog', noticed: 'continued_unaware' },
    ...{ did: 'Clicked.', machine: 'Opened.', mechanism: 'Missed.', quotes: ['CLICK  the “Print” button'] },
  };
  const check = async (change: object) => {
    const evidence = await runOf(['Click the "Print" button', half], ['Click what came later']);
    return checked({ card, runs: [{ score: 0, evidence }] }, { ...written, ...change });
  };

  test('keeps only the quotes that the run bears out', async () => {
    const quotes = [...written.quotes, 'never written anywhere', 'what came later'];
    const finding = await check({ quotes, contrast: { run: 1, step: 1, did: 'Itself.' } });
    expect(finding).toMatchObject({
      quotes: written.quotes,
      contrast: undefined,
      category: 'UNINTENDED_DIALOG',
    });
  });

  test.each([
    [{ quotes: ['what came later'] }, /no quote is from that step/],
    [{ decisiveStep: 3 }, /no such step/],
    [{ outcome: 'no_change' }, /refutes "no_change"/],
  ])('is dropped for %j', async (change, why) => expect(await check(change)).toMatch(why));
});

test('a mode needs two tasks', async () => {
  const findings = ['a', 'a', 'b', 'c'].map((task) => ({
    task,
    category: 'GROUNDING_MISS',
    did: task,
    counterfactual: 'Aim.',
  }));
  const modes = [
    [1, 2],
    [3, 4],
  ].map((members) => ({ label: members.join(), behavioralTarget: 'Aim.', members }));
  const queue = queueOf([await cluster(async () => ({ modes }), findings)]);
  expect(queue.map(({ lane, tasks }) => [lane, tasks])).toEqual([
    ['recurrent', ['b', 'c']],
    ['opportunistic', ['a']],
  ]);
});

test.each([
  ['leave', 'confirm', 'supported', true],
  ['confirm', 'confirm', 'already_true', false],
  ['confirm', 'leave', 'contradicted', false],
])('a prediction where old runs %s and new ones %s is %s', async (before, after, verdict, passes) => {
  const ask = async ({ system, parts }) =>
    roleReply([system, ...parts.map(({ text }) => text)].join('\n'), { confirmation: /action: confirm/ });
  const prediction = { statement: 'It confirms.', observableTest: 'See.', tasks: [card.task] };
  const judgement = await validate(ask, {
    prediction,
    card,
    old: [await runOf([before])],
    new: [await runOf([after])],
  });
  expect([judgement.verdict, isBorneOut([judgement])]).toEqual([verdict, passes]);
});
