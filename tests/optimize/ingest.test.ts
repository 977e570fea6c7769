import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import sharp from 'sharp';
import { identityWith } from '../../activities/optimize/rollouts/identity.ts';
import { survey } from '../../activities/optimize/rollouts/ingest.ts';
import { writeIn } from '../evaluate/support.ts';

const folder = mkdtempSync(join(tmpdir(), 'reprise-'));
afterAll(() => rmSync(folder, { recursive: true }));

const png = await sharp({ create: { width: 8, height: 8, channels: 3, background: 'white' } })
  .png()
  .toBuffer();
const pass = { id: 'base1-r1', harness: 'a'.repeat(64), tasks: ['notepad/one-WOS'] };
const place = 'pyautogui/a11y_tree/navi/0/notepad/one-WOS';
const lines = (...rows: object[]) => rows.map((row) => `${JSON.stringify(row)}\r\n`).join('');

/** As Windows Agent Arena writes it, apart from `files`, where null leaves one out. */
function arenaTree(files: Record<string, string | Buffer | null> = {}): string {
  const root = mkdtempSync(join(folder, 'tree-'));
  const [start, first] = ['screenshot-step_reset_t.png', 'screenshot-step_0_t.png'];
  const rows = lines(
    { step_num: 0, action: null, screenshot: start },
    {
      step_num: 1,
      action: 'computer.mouse.move_abs(4, 5)\ncomputer.mouse.single_click()',
      screenshot: first,
      plan_result: 'Click it.',
      reward: 1,
    },
  );
  writeIn(root, 'pyautogui/a11y_tree/navi/0/args.json', {
    model: 'navi',
    screen_width: 1920,
    screen_height: 1200,
  });
  writeIn(root, `${place}/traj.html`, '');
  for (const [name, content] of Object.entries({
    'result.txt': 'True\n',
    'traj.jsonl': rows,
    [start]: png,
    [first]: png,
    ...files,
  }))
    if (content !== null) writeFileSync(join(root, place, name), content);
  return root;
}

test('a stock Arena tree is taken, and its reward is not among what a role may read', async () => {
  const { found, rerun } = await survey(arenaTree(), pass);
  expect(rerun).toEqual({});
  expect(found).toMatchObject([
    { score: 1, steps: [{ kind: 'click', point: { x: 4, y: 5 }, said: 'Click it.', notes: '' }] },
  ]);
});

test.each([
  [
    'a crash',
    { 'result.txt': null, 'traj.jsonl': lines({ Error: 'Time limit' }) },
    /one-WOS has no result.txt, and crashed: Time limit/,
  ],
  ['a line that was cut short', { 'traj.jsonl': '{"action": "DO' }, /Line 1 of .*traj.jsonl is not JSON/],
  [
    'a frame that was cut short',
    { 'screenshot-step_0_t.png': png.subarray(0, 40) },
    /step_0_t.png is not a whole PNG/,
  ],
  ['a score that is no number', { 'result.txt': 'nan' }, /result.txt is not JSON/],
  ['a task that was not run', { 'result.txt': null, 'traj.jsonl': null }, /has no folder notepad\/one-WOS/],
])('%s is listed to be run again, with its path', async (_, files, why) => {
  expect((await survey(arenaTree(files), pass)).rerun).toEqual({
    [pass.tasks[0]]: expect.stringMatching(why),
  });
});

test('runs may differ in nothing but the harness', async () => {
  const root = arenaTree();
  const { tree } = await survey(root, pass);
  const identity = await identityWith({}, pass, root, tree, true);
  expect(identity).toEqual({ model: 'navi', screen_size: '1920x1200' });
  await expect(identityWith({ model: 'other' }, pass, root, tree, true)).rejects.toThrow(
    /args.json has model navi/,
  );
  writeIn(root, 'run_manifest.json', {
    code: { behavior_sha256: pass.harness },
    run: { screen_size: [1920, 1080] },
  });
  await expect(identityWith(identity, pass, root, tree, true)).rejects.toThrow(/has screen_size 1920x1080/);
});
