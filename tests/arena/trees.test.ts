import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { analyse } from '../../activities/evaluate/report/analyse.ts';
import { treeFindings } from '../../activities/result-trees/tree-findings.ts';
import { parseArena } from '../../targets/client/target.ts';
import { writeIn } from '../evaluate/support.ts';

const root = mkdtempSync(join(tmpdir(), 'reprise-trees-'));
afterAll(() => rmSync(root, { recursive: true }));

function result(path: string, score: string | undefined, ...rows: object[]) {
  if (score !== undefined) writeIn(root, `${path}/result.txt`, `${score}\n`);
  writeIn(root, `${path}/traj.jsonl`, rows.map((row) => JSON.stringify(row)).join('\n'));
}

const click = (step_num: number) => ({ step_num, action: 'pyautogui.click(1, 2)' });
result('results/a/0/os/one', '1.0', click(1), click(1), { step_num: 2, action: 'DONE' });
result('results/a/0/os/two', '0.5', click(1));
result('results/a/1/os/one', '0', { step_num: 1, action: 'FAIL' });
result('results/b/os/one', '0', { step_num: 1, action: 'DONE' });
result('results/b/os/two', undefined, { Error: 'Time limit exceeded' });

test('trials are repetitions, and neither a missing task nor a crash is a score of 0', async () => {
  const findings = await treeFindings([join(root, 'results/a'), `other=${join(root, 'results/b')}`]);
  expect(
    findings.episodes.map(({ condition, repetition, task, verdict, claim }) => [
      condition,
      repetition,
      task,
      verdict,
      claim,
    ]),
  ).toEqual([
    ['a', 1, 'os/one', 'passed', 'done'],
    ['a', 1, 'os/two', 'failed', 'halted'],
    ['a', 2, 'os/one', 'failed', 'infeasible'],
    ['a', 2, 'os/two', undefined, undefined],
    ['other', 1, 'os/one', 'failed', 'done'],
    ['other', 1, 'os/two', 'infrastructure', undefined],
  ]);
  expect(findings.episodes[0]).toMatchObject({ actions: 2, model_calls: 2 });
  expect(analyse(findings).counts).toMatchObject({ scheduled: 6, notRun: 1, infrastructure: 1 });
  expect(findings.caveats).toContainEqual(expect.stringContaining('Partial scores: 1'));
});

test('two agents are not pooled, and one run is not counted twice', async () => {
  const { conditions } = analyse(await treeFindings([join(root, 'results')]));
  expect(conditions.map(({ id }) => id)).toEqual(['a', 'b']);
  await expect(treeFindings([join(root, 'results/a'), join(root, 'results/a/0')])).rejects.toThrow('twice');
});

test.each([
  ['arena://VM-1', 'vm-1:5000'],
  ['arena://[::1]:5001/', '[::1]:5001'],
  ...[
    'arena://',
    'arena://vm:0',
    'arena://ann@vm',
    'arena://vm/path',
    'arena://vm?a',
    'arena://a$b',
    'http://vm',
  ].map((text) => [text, undefined]),
])('the address of %s is %s', (text, address) => {
  expect(parseArena(text)?.address).toBe(address);
});
