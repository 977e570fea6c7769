import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';
import { conclude } from '../../activities/run/conclusion.ts';
import { readEntries, RunLog } from '../../activities/run/run-log.ts';
import { Standing } from '../../activities/run/standing.ts';
import { FolderStore } from '../../activities/store/folder-store.ts';

const [fill, save, post, again] = [
  { id: 'fill', from: 'empty', to: 'filled', commits: false },
  { id: 'save', from: 'filled', to: 'saved', commits: true },
  { id: 'post', from: 'saved', to: 'done', commits: true },
  { id: 'again', from: 'loop', to: 'loop', commits: false },
];
const pack = {
  start: 'empty',
  states: { done: { terminal: 'success' } },
  transitions: [fill, save, post, again].map((step) => ({ ...step, action: { kind: 'click' } })),
};

const key = ({ id, commits }, visit = 1) => ({ step: id, visit, summary: id, commits });
const asked = (step) => ({ kind: 'committing', ...key(step) });
const answered = (step, status = 'done', sent = true, visit = 1) => ({
  kind: 'step',
  ...key(step, visit),
  to: step.to,
  verdict: { status, reason: 'Because.' },
  report: { sent },
  frames: {},
});
const judged = (verdict: string, kind = 'sqlite') => ({
  kind: 'judged',
  judgement: { verdict, reason: 'Seen.', checks: [{ kind, verdict }] },
});
const stopped = { kind: 'ended', cause: 'stopped', reason: 'Stopped.' };
const upToPost = [answered(fill), asked(save), answered(save), asked(post)];
const walked = [...upToPost, answered(post)];

test.each([
  ['confirmed', [...walked, judged('confirmed')], 'verified', /Seen/],
  ['no verifier', [...walked, judged('unverified')], 'completed_unverified', /Every step/],
  ['refuted', [...walked, judged('refuted')], 'reconciliation_required', /committed: step save.*step post/],
  ['a verifier that cannot tell', [...walked, judged('indeterminate')], 'reconciliation_required', /Seen/],
  ['a failed screen check', [...walked, judged('refuted', 'screen')], 'failed_execution', /Seen/],
  [
    'a halt',
    [...upToPost, answered(post, 'halted', false)],
    'failed_execution',
    /at step post.*Because.*committed: step save \(save\)\.$/,
  ],
  [
    'the last commit unknown, and confirmed',
    [...upToPost, answered(post, 'unknown'), judged('confirmed')],
    'verified',
    /data does/,
  ],
  [
    'the last commit unknown, and no verifier',
    [...upToPost, answered(post, 'unknown'), judged('unverified')],
    'reconciliation_required',
    /not known/,
  ],
  [
    'an earlier commit unknown, and confirmed',
    [asked(save), answered(save, 'unknown'), judged('confirmed')],
    'reconciliation_required',
    /step save/,
  ],
  [
    'a stop before a commit was sent',
    [asked(save), answered(save, 'interrupted', false), stopped],
    'canceled',
    /Nothing was committed/,
  ],
  [
    'a stop after it was sent',
    [asked(save), answered(save, 'interrupted'), stopped],
    'reconciliation_required',
    /^Stopped.*not known/,
  ],
  ['a stop while it had no answer', [asked(save), stopped], 'reconciliation_required', /not known/],
  [
    'a fault',
    [answered(fill), { kind: 'fault', message: 'Broken.' }],
    'failed_execution',
    /itself failed: Broken/,
  ],
  [
    'a loop',
    Array.from({ length: 500 }, (_, at) => answered(again, 'done', true, at + 1)),
    'failed_execution',
    /500 times/,
  ],
])('%s', (_, events, outcome, reason) => {
  const standing = new Standing();
  for (const event of events) standing.note(event, 'hash');
  expect(conclude(pack, standing, 'finished')).toEqual({ outcome, reason: expect.stringMatching(reason) });
});

test('of racing writers to one log, one claims it and none loses an entry', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'reprise-log-'));
  const store = new FolderStore(folder);
  const request = { runId: 'r', name: 'p', revision: 'a'.repeat(64), desktop: 'd', holder: 'r', values: {} };
  await RunLog.request(store, { ...request, sharing: {}, rehearse: false, abandon: false });
  const logs = await Promise.all([1, 2, 3].map(() => RunLog.open(store, 'r')));
  const claims = await Promise.all(
    logs.map((log, at) => log.append({ kind: 'claimed', execution: `${at}` }, () => !log.standing.execution)),
  );
  await Promise.all([...logs, ...logs].map((log) => log.append({ kind: 'fault', message: 'x' })));
  const entries = await readEntries(store, (await RunLog.open(store, 'r')).head);
  rmSync(folder, { recursive: true });
  expect(claims.filter(Boolean)).toHaveLength(1);
  expect(entries.map(({ event }) => event.kind)).toEqual(['requested', 'claimed', ...Array(6).fill('fault')]);
});
