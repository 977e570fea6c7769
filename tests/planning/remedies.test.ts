import { expect, test } from '@jest/globals';
import { remedyFor } from '../../activities/run/diversions.ts';
import { Standing } from '../../activities/run/standing.ts';

const remedies = [{ step: 'pick', reason: 'It cannot find "${customer}".', to: 'scroll' }];
const pack = { parameters: { customer: { type: 'text' } }, transitions: [], routines: { remedies } };
const absent = 'It cannot find "Ada".';
const called = { kind: 'called', routine: 'remedy', entry: 'scroll' };

const begun = () => Object.assign(new Standing(), { values: { customer: 'Ada' }, baseline: 'a' });

test('a remedy answers only its own step, halting for its own reason', () => {
  expect(remedyFor(pack, begun(), 'pick', absent)).toEqual(called);
  expect(remedyFor(pack, begun(), 'save', absent)).toBeUndefined();
  expect(remedyFor(pack, begun(), 'pick', 'It found "Ada" twice.')).toBeUndefined();
});

test.each([
  ['it has been tried', called],
  ['a commit is in doubt', { kind: 'committing', step: 'save', visit: 1, commits: true }],
])('a remedy is not called once %s', (_, event) => {
  const standing = begun();
  standing.note(event, 'b');
  expect(remedyFor(pack, standing, 'pick', absent)).toBeUndefined();
});
