import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import Papa from 'papaparse';
import { analyse } from '../../activities/evaluate/report/analyse.ts';
import { reportFiles } from '../../activities/evaluate/report/report-files.ts';
import { holm, meanDifference, rateOf, spreadOf } from '../../activities/evaluate/statistics.ts';
import { scheduleOf } from '../../activities/evaluate/study/schedule.ts';
import { StudyReport } from '../../artifacts-schema/study/report.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { writeIn } from './support.ts';

// The expected figures are those of SciPy 1.17.1 (binomtest's Wilson interval, ttest_rel), NumPy (percentile) and
// statsmodels (multipletests).

const reprise = temporaryReprise();
afterAll(() => reprise.remove());

const near = (...values: number[]) => values.map((value) => expect.closeTo(value, 9));
const heading = { name: 'study', title: 'Study', spentUsd: null };

/** `passes` says for each task how many of its three repetitions passed. */
const episodesOf = (condition: string, passes: number[]) =>
  passes.flatMap((passed, task) =>
    [1, 2, 3].map((repetition) => ({
      ...{ episode: 0, task: `t${task}`, family: `f${task >> 1}`, condition, repetition, claim: 'done' },
      verdict: repetition <= passed ? 'passed' : 'failed',
    })),
  );

test.each([
  [0, 9, 0, 0.29914504841954404],
  [9, 9, 0.7008549515804559, 1],
  [1, 3, 0.06149194472039626, 0.7923403991979523],
  [123, 369, 0.2871699730205287, 0.3829310924858349],
  [3999, 4000, 0.998585168933901, 0.9999558674980423],
])("gives SciPy's Wilson interval for %i of %i", (count, total, low, high) => {
  expect(rateOf(count, total).interval).toEqual(near(low, high));
});

test("gives SciPy's paired differences, clustered by task and by family, with Holm's correction", () => {
  const episodes = [
    ...episodesOf('baseline', [0, 1, 1, 0, 2, 3, 1, 0]),
    ...episodesOf('better', [2, 3, 1, 2, 3, 3, 2, 1]),
    ...episodesOf('alike', [1, 1, 2, 0, 2, 3, 0, 2]),
    ...episodesOf('worse', [0, 0, 1, 1, 0, 2, 1, 0]),
  ];
  const { contrasts } = StudyReport.parse(analyse({ heading, episodes }));
  expect(
    contrasts.map(({ success, holmP }) => [success.estimate, ...success.interval, success.p, holmP]),
  ).toEqual([
    near(0.375, 0.14244044850944898, 0.607559551490551, 0.006602655927244424, 0.01980796778173327),
    near(0.125, -0.13029999520452828, 0.3802999952045283, 0.284931380842322, 0.569862761684644),
    near(-0.125, -0.3802999952045283, 0.13029999520452828, 0.284931380842322, 0.569862761684644),
  ]);
  expect(contrasts[0].successByFamily.interval).toEqual(near(0.04129246244401252, 0.7087075375559875));
  expect(holm([0.01, 0.04, 0.03, 0.005, null])).toEqual([...near(0.04, 0.09, 0.09, 0.025), null]);
  expect(spreadOf([3, 9, undefined, 4, 12, 7, 30])).toMatchObject({ n: 6, q1: 4.75, median: 8, q3: 11.25 });
});

test('claims no certainty from one task, or from tasks that all differ alike', () => {
  expect(meanDifference([1])).toMatchObject({ estimate: 1, interval: null, p: null });
  expect(meanDifference([1, 1, 1, 1, 1])).toMatchObject({ interval: null, p: 0.0625 });
});

test('keeps lost episodes in the denominator, and makes no rate of missing ones', () => {
  const changed = (condition: string, count: number, verdict?: string) =>
    episodesOf(condition, [3, 3]).map((episode, index) =>
      index < count ? { ...episode, verdict } : episode,
    );
  const episodes = [
    ...changed('baseline', 0),
    ...changed('shaky', 2, 'infrastructure'),
    ...changed('unfinished', 3),
    ...changed('down', 6, 'infrastructure'),
  ];
  const { conditions, contrasts } = analyse({ heading, episodes });
  expect(
    conditions.map((own) => [own.success.rate, own.successScored.rate, own.halted.rate, own.successBounds]),
  ).toEqual([
    [1, 1, 0, [1, 1]],
    [4 / 6, 1, 0, [4 / 6, 1]],
    [null, 1, null, [0.5, 1]],
    [null, null, null, null],
  ]);
  expect(contrasts.map(({ success }) => success.estimate)).toEqual([...near(-1 / 3), null, null]);
  expect(conditions[0].measures.cost_usd).toBeNull();
});

test('keeps names as text in the page, the Markdown and the CSV', () => {
  const name = '=1+1 <script>|x';
  const episodes = [...episodesOf('baseline', [1, 2]), ...episodesOf(name, [3, 1])];
  const files = reportFiles(analyse({ heading: { ...heading, title: name }, episodes }), episodes);
  expect(files['report.html']).not.toContain('<script');
  expect(files['report.html']).toMatch(/<svg.*=1\+1 &lt;script&gt;/s);
  expect(files['report.md']).toContain(String.raw`| =1+1 \<script\>\|x |`);
  const { data } = Papa.parse(files['episodes.csv'].trim(), { header: true });
  expect(data.at(-1)).toMatchObject({ condition: `'${name}`, success: '0', silent_wrong: '1', cost_usd: '' });
});

test('schedules every cell once a repetition, with each condition as often in each place', async () => {
  const upTo = (max: number) => fc.integer({ min: 1, max });
  const blocksOf = (conditions: number, tasks: number) =>
    Array.from({ length: tasks }, (_, task) =>
      Array.from({ length: conditions }, (__, at) => ({ task, condition: `c${at}` })),
    );
  const property = fc.asyncProperty(
    upTo(9),
    upTo(12),
    upTo(4),
    fc.nat(),
    async (conditions, tasks, repetitions, seed) => {
      const schedule = scheduleOf(blocksOf(conditions, tasks), repetitions, seed);
      const episodes = schedule.map(({ cell, repetition }) => `${cell.task} ${cell.condition} ${repetition}`);
      expect([episodes.length, new Set(episodes).size]).toEqual(
        Array(2).fill(conditions * tasks * repetitions),
      );
      const places = Map.groupBy(schedule, ({ cell }, index) => `${cell.condition} ${index % conditions}`);
      for (const { length } of places.values())
        expect(Math.abs(length - (tasks * repetitions) / conditions)).toBeLessThan(1);
      expect(scheduleOf(blocksOf(conditions, tasks), repetitions, seed)).toEqual(schedule);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 50 });
  expect(scheduleOf(blocksOf(4, 8), 2, 1)).not.toEqual(scheduleOf(blocksOf(4, 8), 2, 2));
});

test("reads Trace2Task's result tree into the same report, where a missing score is no failure", async () => {
  const scores = { 'baseline-r1': [0, 1], 'baseline-r2': [0, 0], 'trace-r1': [1, 1], 'trace-r2': [1] };
  for (const [run, own] of Object.entries(scores)) {
    for (const [task, score] of own.entries()) {
      const folder = `tree/pyautogui/screenshot/trace2task-${run}/0/notepad/task-${task}`;
      writeIn(reprise.folder, `${folder}/result.txt`, `${score}\n`);
      writeIn(
        reprise.folder,
        `${folder}/traj.jsonl`,
        '{"step_num":1,"action":"pyautogui.click(1, 2)"}\n{"step_num":2,"action":"DONE"}\n',
      );
    }
  }
  const { conditions, out } = await reprise.ok(['study', 'report', 'tree']);
  expect(conditions).toMatchObject([
    {
      id: 'baseline',
      success: { rate: 0.25 },
      silentWrong: { count: 3 },
      measures: { actions: { median: 1 } },
    },
    { id: 'trace', success: { rate: null, total: 4 }, successScored: { rate: 1 }, counts: { notRun: 1 } },
  ]);
  expect(readFileSync(join(out, 'report.md'), 'utf8')).toContain('| trace | n/a |');
  const list = writeIn(reprise.folder, 'test_all.json', { notepad: ['task-0', 'task-9'] });
  const listed = await reprise.ok(['study', 'report', '--results', 'tree', '--task-list', list]);
  expect(listed.counts).toMatchObject({ scheduled: 8, notRun: 4 });
});
