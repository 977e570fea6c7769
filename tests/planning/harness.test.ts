import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { decide } from '../../activities/agent/harness/index.ts';
import { Harnesses, putHarness } from '../../activities/agent/harnesses.ts';
import { FolderStore } from '../../activities/store/folder-store.ts';

const folder = mkdtempSync(join(tmpdir(), 'reprise-harness-'));
afterAll(() => rmSync(folder, { recursive: true }));

const turn = (ending: string, screen: string) => ({ ending, screen, said: 'So.', did: [] });
const step = { id: 'step-1', summary: 'Click', commits: true };
const many = <T>(count: number, item: T) => Array.from({ length: count }, () => item);

const situation = (changes: object) => ({
  task: { instruction: 'Order.', values: {}, actionKinds: ['click'], horizon: 8, solo: false },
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

describe('a stored harness', () => {
  const store = new FolderStore(folder);
  const harnesses = new Harnesses(store);
  const ask = async (files: object, screen = '') =>
    harnesses.decide(await putHarness(store, files), { screen });

  test('runs from its sources, and remembers nothing between decisions', async () => {
    const files = {
      'index.ts': `import { count } from './count.ts'; export const decide = () => ({ stop: count() });`,
      'count.ts': `let times: number = 0; export const count = (): string => String(++times);`,
    };
    expect([await ask(files), await ask(files)]).toEqual([{ stop: '1' }, { stop: '1' }]);
  });

  test('has no process, network, timers or compiler', async () => {
    const source = `export function decide() {
      const seen = ['process', 'require', 'fetch', 'WebSocket', 'setTimeout'].filter((name) => name in globalThis);
      try { seen.push(Function('return "Function"')()); } catch {}
      return { stop: seen.join() };
    }`;
    expect(await ask({ 'index.ts': source })).toEqual({ stop: '' });
  });

  test.each([
    `import { readFileSync } from 'node:fs'; export const decide = ({ screen }) => ({ stop: readFileSync(screen, 'utf8') });`,
    `export const decide = async () => ({ stop: typeof (await import('node:net')) });`,
  ])("cannot load Node's modules: %s", async (source) => {
    await expect(ask({ 'index.ts': source }, import.meta.filename)).rejects.toThrow(/only its own files/);
  });
});
