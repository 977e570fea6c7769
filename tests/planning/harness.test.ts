import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { decide } from '../../activities/agent/harness/index.ts';
import { Harnesses } from '../../activities/agent/harnesses.ts';
import { PlanReply } from '../../activities/agent/reply.ts';
import { readJson } from '../../activities/models/structured.ts';
import { GraphReply } from '../../activities/revise/graph.ts';
import { GuidanceReply } from '../../activities/revise/guidance.ts';
import { FolderStore } from '../../activities/store/folder-store.ts';

const folder = mkdtempSync(join(tmpdir(), 'reprise-harness-'));
afterAll(() => rmSync(folder, { recursive: true }));

const turn = (ending: string, screen: string) => ({ ending, screen, said: 'So.', did: [] });
const step = { id: 'step-1', summary: 'Click', commits: true };
const many = <T>(count: number, item: T) => Array.from({ length: count }, () => item);

const situation = (changes: object) => ({
  task: { instruction: 'Order.', values: {}, actionKinds: ['click'] },
  need: { kind: 'recovery', step, reason: 'A dialog.' },
  ...{ done: [], ahead: [], committed: [], rules: [], detours: [], turns: [], windows: [] },
  ...{ screen: 'now', hasStrongModel: true, ...changes },
});

test.each([
  [[], { model: 'fast' }],
  [[turn('worked', 'a')], { model: 'fast' }],
  [[turn('passing', 'now')], { model: 'fast' }],
  [[turn('setback', 'a')], { model: 'strong' }],
  [[turn('gave up', 'now')], { model: 'strong' }],
  [[turn('gave up', 'now'), turn('gave up', 'now')], { stop: 'The model gave up: So.' }],
  [
    [turn('worked', 'now'), turn('worked', 'a'), turn('worked', 'now')],
    { stop: expect.stringMatching(/circles/) },
  ],
  [many(3, turn('passing', 'now')), { stop: expect.stringMatching(/No plan/) }],
])('escalates and stops: %j', (turns, decision) => {
  expect(decide(situation({ turns }))).toMatchObject(decision);
});

test('says no more late in a long run than early in it', () => {
  const [early, late] = [200, 900].map((count) => {
    const turns = Array.from({ length: count }, (_, index) => turn('worked', String(index)));
    return decide(situation({ turns, done: many(count, step), committed: many(count, 'Save') }));
  });
  expect(late.stable).toBe(early.stable);
  expect(late.context).toHaveLength(early.context.length);
});

test('a harness that reads a file gives no answer', async () => {
  const store = new FolderStore(folder);
  const source = `import { readFileSync } from 'node:fs';
    export const decide = ({ screen }) => ({ stop: screen ? readFileSync(screen, 'utf8') : 'Nothing read.' });`;
  const hash = await store.put(Buffer.from(source));
  const harnesses = new Harnesses(store);
  expect(await harnesses.decide(hash, { screen: '' })).toEqual({ stop: 'Nothing read.' });
  await expect(harnesses.decide(hash, { screen: import.meta.filename })).rejects.toThrow(/no usable answer/);
});

test('the recorded replies fit what is asked for now', () => {
  const schemas = {
    recovery: PlanReply,
    goal: PlanReply,
    feedback: GuidanceReply,
    'graph-feedback': GraphReply,
  };
  const exchanges = JSON.parse(
    readFileSync(join(import.meta.dirname, '../fixtures/models/runtime.json'), 'utf8'),
  );
  const readings = exchanges
    .filter(({ request }) => request.purpose in schemas)
    .map(({ request, reply }) => readJson(reply.text, schemas[request.purpose]));
  expect(readings).toEqual(many(5, { value: expect.anything() }));
});
