import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { evaluateTask } from '../../activities/tasks/evaluate.ts';
import { requireRecordable, scriptOf } from '../../activities/tasks/family.ts';
import { Fetched } from '../../activities/tasks/getters.ts';
import { loadTask, loadTasks } from '../../activities/tasks/load.ts';
import { metrics } from '../../activities/tasks/metrics/index.ts';
import { lacksOf } from '../../activities/tasks/support.ts';
import { RecordedTask } from '../../artifacts-schema/task.ts';
import { writeIn } from '../evaluate/support.ts';
import { temporaryReprise } from '../support/reprise.ts';
import { families, prints, taskWith } from './support.ts';

const reprise = temporaryReprise();
const write = (name: string, content: unknown) => writeIn(reprise.folder, name, content);
afterAll(() => reprise.remove(), 60_000);

test('tasks check lists each task as supported, or with all that it lacks', async () => {
  write('mixed/os/plain.json', taskWith({}));
  write('mixed/os/impossible.json', taskWith({ evaluator: { func: 'infeasible' } }));
  write('mixed/index.json', { os: ['plain'] });
  const evaluator = { func: 'compare_table', result: { type: 'profile_name' } };
  const file = write('mixed/web/tabs.json', taskWith({ config: [{ type: 'chrome_open_tabs' }], evaluator }));

  const { supported, unsupported, skipped } = await reprise.ok(['tasks', 'check', 'mixed']);
  expect(supported.map(({ id }) => id)).toEqual(['impossible', 'plain']);
  const lacks = ['step chrome_open_tabs', 'metric compare_table', 'getter profile_name'];
  expect(unsupported).toEqual([{ id: 'tabs', domain: 'web', file, lacks }]);
  expect(skipped).toEqual([join(reprise.folder, 'mixed/index.json')]);
}, 60_000);

test('an unsupported task has no score, even if the agent gave up', async () => {
  const evaluator = { ...prints('true', ''), func: 'compare_table' };
  const task = await loadTask(write('table.json', taskWith({ evaluator })));
  await expect(evaluateTask(task, undefined, { gaveUp: true })).rejects.toThrow(/no score.*compare_table/);
});

test('a known step with a setting that is not known is unsupported, and not taken without it', async () => {
  const config = [{ type: 'sleep', parameters: { seconds: 1, jitter: true } }];
  expect(lacksOf(await loadTask(write('jitter.json', taskWith({ config }))))).toEqual([
    expect.stringMatching(/^step sleep as it is used here .*jitter/),
  ]);
});

test.each([
  ['{"instruction": "x",', /JSON/],
  [{ instruction: 'x' }, /evaluator: /],
  [taskWith({ evaluator: { ...prints('true', ''), func: ['exact_match', 'exact_match'] } }), /has 1 entries/],
])('a malformed task is refused with its file and cause: %#', async (content, cause) => {
  const file = write('bad/task.json', content);
  await expect(loadTasks(join(file, '..'))).rejects.toThrow(file);
  await expect(loadTask(file)).rejects.toThrow(cause);
});

test.each(['utf8', 'utf16le'] as const)('a task that Windows saved in %s loads', async (encoding) => {
  const file = write(`${encoding}.json`, '');
  writeFileSync(file, `\uFEFF${JSON.stringify(taskWith({}), null, 2).replaceAll('\n', '\r\n')}`, encoding);
  expect((await loadTask(file)).instruction).toBe('Grüße: do it.');
});

const file = (text: string) => new Fetched(Buffer.from(text));
const rule = (method: string, ref: unknown) => ({ expect: [{ key: ['a', 0], method, ref }] });

test.each([
  ['exact_match', 'a\n', 'a', { expected: 'a\n' }],
  ['match_in_list', 'b', 'c', { expected: ['a', 'b'] }],
  ['is_in_list', ['a', 'b'], ['ab'], { expected: 'a' }],
  ['literal_match', 'a', 'A', 'a'],
  ['check_include_exclude', 'one', 'one two', { include: ['one'], exclude: ['two'] }],
  ['compare_text_file', file('a\r\nb'), file('a b'), file('a\nb')],
  ['file_contains', file('a b'), file('a'), { expected: ['a', 'b'] }],
  ['check_list', file('x\nab\n'), file('a\nb\n'), { expect: ['^a.?b'] }],
  ['check_csv', file('n,v\na,1\n'), file('n,v\na,2\nb,1\n'), { expect: [{ n: 'a', v: '1' }] }],
  ['check_json', file('{"a":[3]}'), file('{"a":[2]}'), rule('gt', 2)],
  ['check_json', file('{"a":[3]}'), file('{"a":'), rule('ne', 2)],
  ['check_json_settings', file('{"a":1,"b":2}'), file('{"a":"1"}'), { expected: { a: 1 } }],
  ['check_direct_json_object', "{'a': 'x'}", { a: 'y' }, { expected: { a: 'x' } }],
])('%s tells a right result from a near one', (name, right, near, expected) => {
  expect([right, near].map((result) => metrics.get(name).score(result, expected, {}))).toEqual([1, 0]);
});

test('every family has one demonstration, and held-out variants that differ from it and cannot be recorded', async () => {
  const { tasks } = await loadTasks(families);
  const byFamily = Map.groupBy(tasks, ({ variant }) => variant.family);
  expect(tasks.flatMap(lacksOf)).toEqual([]);
  expect(byFamily.size).toBeGreaterThanOrEqual(8);
  expect(new Set(tasks.flatMap(({ applications }) => applications)).size).toBeGreaterThanOrEqual(5);
  for (const [demonstration, ...heldOut] of byFamily.values()) {
    expect(() => requireRecordable(demonstration)).not.toThrow();
    expect(heldOut.length).toBeGreaterThanOrEqual(3);
    for (const { id, hash, variant, parameters, checks } of heldOut) {
      expect(() => requireRecordable({ ...demonstration, variant })).toThrow('held out');
      expect(RecordedTask.safeParse({ id, hash, variant, scripted: false }).success).toBe(false);
      expect(Object.keys(parameters)).toEqual(Object.keys(demonstration.parameters));
      expect(checks).not.toEqual(demonstration.checks);
    }
  }
  for (const task of tasks) {
    const { values, nearMiss } = await scriptOf(task);
    expect(nearMiss).not.toEqual(values);
    // A model gets the instruction and a pack the parameters, so neither may know more.
    for (const value of Object.values(task.parameters)) expect(task.instruction).toContain(value);
  }
});

test('a variant that Trace2Task marks for evaluation is held out', async () => {
  const trace2task = { family_id: 'count', variant_id: 'E1', variant_role: 'evaluation' };
  const task = await loadTask(write('theirs.json', taskWith({ trace2task })));
  expect(() => requireRecordable(task)).toThrow('held out');
});
